#include "engine/save/save_mode.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "engine/copies/input_copier.h"
#include "model/frameworks/triton.h"
#include "model/names.h"
#include "sites/call_sites.h"
#include "spool/codec.h"  // encode

namespace warpscope {
namespace {

// Empty unless the calling thread is launching a Triton kernel.
std::vector<TritonArgument> arguments_of_triton_launch() {
  CallSites& sites = CallSites::instance();
  const std::optional<std::size_t> depth = depth_of_triton_launch(sites.at(sites.current().id).frames);
  return depth ? triton_arguments(sites.python(), *depth) : std::vector<TritonArgument>();
}

}  // namespace
namespace {

// Only what comes before the semicolon: the rest of a reason names replay modes.
std::string cause_in(const Reason& reason) { return reason.text.substr(0, reason.text.find(';')); }

}  // namespace

bool SaveMode::passes_over(const Device& /*device*/, const KernelFunction& function) {
  return has_chosen_ || env_.rows.rules_out(function.name);
}

// At rest, no other work can change the memory under the copy. A kernel that never ends may keep the process from that,
// and then the launch's own stream must do.
Reason SaveMode::await_quiet(Gate::Lock& lock, const Submission& submission) {
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, submission.device);
  return rest.timed_out()
             ? env_.idle.await_stream(lock, *submission.device, submission.stream, env_.idle.peer_limit()).obstacle
             : rest.obstacle;
}

std::uint64_t SaveMode::room_left(Device& device) const { return room_for_copies(device, store_.value()); }

void SaveMode::copy_before(Gate::Lock& lock, const Submission& submission) {
  Device& device = *submission.device;
  if (const Reason obstacle = obstacle_to_copies(submission, env_.memory)) throw MeasurementError(obstacle);
  if (submission.runs_host_code) throw Error("its graph runs code on the host");
  if (const Reason obstacle = await_quiet(lock, submission)) throw MeasurementError(obstacle);

  Store& store = store_.value();
  saved_.gpu = device.info();
  if (!submission.is_graph()) saved_.triton_arguments = arguments_of_triton_launch();
  store_cubins(submission.operations, store, room_left(device), saved_.cubins);
  const std::uint64_t room = room_left(device);
  try {
    saved_.before =
        copy_inputs(submission, env_.memory, store, std::min(room, env_.plan.most_saved_bytes), env_.idle.peer_limit());
  } catch (const MeasurementError& error) {
    if (error.code() != ReasonCode::kNoRoom || room < env_.plan.most_saved_bytes || store.is_full()) throw;
    throw Error(fmt::format("it reaches more than {} MiB of memory, which is the limit. Raise that with --max-size",
                            env_.plan.most_saved_bytes / kMiB));
  }
  env_.rows.follow(submission);
  under_way_ = submission.correlation;
}

void SaveMode::copy_after(Gate::Lock& lock, const Submission& submission) {
  if (const Reason obstacle = await_quiet(lock, submission)) {
    throw Error(obstacle.code == ReasonCode::kGpuBusy ? "it did not end by itself" : obstacle.text);
  }
  env_.rows.harvest(env_.idle.is_at_rest());
  for (std::size_t index = 0; index < submission.operations.size(); ++index)
    saved_.before.steps[index].duration_ns = submission.operations[index].duration_ns();
  saved_.after = copy_outputs(submission, saved_.before, env_.memory, store_.value(), room_left(*submission.device),
                              env_.idle.peer_limit());

  const std::filesystem::path draft = folder_ / "saved.draft";
  write_file(draft, spool::encode(saved_));
  rename(draft, folder_ / kSavedLaunchFile);
  if (env_.idle.is_at_rest()) env_.rows.stop_tracing();
  env_.sink.emit(record::Values{submission.operations[saved_.step].row.value_or(0)});
  env_.sink.emit(record::Answered{});
}

void SaveMode::attempt(const Submission& submission, const std::function<void()>& copy) {
  try {
    copy();
  } catch (const Error&) {
    const Reason failure = current_failure();
    const std::string cause =
        failure.code == ReasonCode::kNoRoom ? "its memory does not fit in the host's, or in TMPDIR" : cause_in(failure);
    const std::string& name = submission.operations[saved_.step].kernel()->function->name;
    env_.rows.miss(submission.operations,
                   env_.rows.explain(
                       {failure.code, fmt::format("{} cannot be captured: {}", KernelNames(name).templated, cause)}));
    store_->cut_to(0);
  }
}

// The decision of this mode. The first process to create the store has the launch, and the others leave theirs alone.
void SaveMode::before_work(Gate::Lock& lock, Submission& submission) {
  if (has_chosen_ || env_.rows.turn_down_if_autotuning(submission)) return;
  const auto chosen = std::ranges::find_if(submission.operations, [&](const Operation& operation) {
    return operation.kernel() != nullptr && env_.rows.selects(*operation.kernel(), submission.site);
  });
  if (chosen == submission.operations.end()) return;
  has_chosen_ = true;
  FileDescriptor file(open((folder_ / kSavedStoreFile).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file && errno == EEXIST) return;
  if (!file) throw Error("cannot write in " + folder_.string() + ": " + system_reason());
  store_.emplace(std::move(file));
  saved_.step = static_cast<std::uint32_t>(chosen - submission.operations.begin());
  chosen->row = env_.rows.add_row(*chosen->kernel(), submission.site, {});
  attempt(submission, [&] { copy_before(lock, submission); });
}

void SaveMode::after_work(Gate::Lock& lock, Submission& submission, bool succeeded) {
  if (under_way_ != submission.correlation) return;
  under_way_.reset();
  attempt(submission, [&] {
    if (!succeeded) throw Error("the driver refused it");
    copy_after(lock, submission);
  });
}

}  // namespace warpscope
