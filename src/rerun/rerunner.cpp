#include "rerun/rerunner.h"

#include <fmt/format.h>

#include <set>

#include "engine/core/idle_waiter.h"
#include "model/names.h"

namespace warpscope::rerun {
namespace {

using namespace std::chrono_literals;

constexpr int kMostTriesForAddresses = 8;
constexpr Duration kLongestSilence = 30s;
constexpr Duration kLongestTry = 24h;  // The runner has limits of its own for each part.
// A kernel counts as stuck after this long, plus this many times what the captured one took.
constexpr Duration kLeastTimeLimit = 5s;
constexpr std::uint64_t kSlowestSwap = 100;
constexpr std::uint32_t kRepeatsForVariation = 5;
constexpr std::size_t kMostOutputsSought = 8;

std::uint64_t total_ns(const Job& job) {
  std::uint64_t total = 0;
  for (const Job::Step& step : job.steps) total += step.duration_ns;
  return total;
}

std::string capability_of(const DeviceInfo& gpu) {
  return fmt::format("{}, of compute capability {}.{}", gpu.name, gpu.attribute("compute_capability_major"),
                     gpu.attribute("compute_capability_minor"));
}

bool is_said_once(const Record& record) {
  return std::holds_alternative<DeviceInfo>(record) || std::holds_alternative<record::MetricTable>(record) ||
         std::holds_alternative<record::Cubin>(record);
}

}  // namespace

Rerunner::Rerunner(Captured captured, Plan plan, DeviceInfo gpu, RunnerSetup runner, std::optional<Tolerance> tolerance)
    : captured_(std::move(captured)),
      input_bytes_(captured_.store.bytes()),
      plan_(std::move(plan)),
      gpu_(std::move(gpu)),
      setup_(std::move(runner)),
      tolerance_(tolerance) {}

Batch Rerunner::batch_of(const SavedLaunch& launch, std::span<const Span> blanks) const {
  Job job = launch.before;
  job.steps.at(launch.step).row = 0;
  for (const Span& blank : blanks)
    job.steps.insert(job.steps.begin(),
                     {FillWork{.to = blank.address, .width = blank.bytes, .value = CheckedRun::kBlankByte}});
  const Duration limit = kLeastTimeLimit + Duration(kSlowestSwap * total_ns(job));
  return {
      plan_,
      folder_.path(),
      IdleWaiter::kUsualPatience.count(),
      gpu_,
      launch.cubins,
      {std::move(job)},
      CheckedRun{
          .input_bytes = input_bytes_, .after = launch.after, .tolerance = tolerance_, .time_limit = limit.count()}};
}

std::string Rerunner::explain(const Reason& failure, const Batch& batch) const {
  if (failure.code == ReasonCode::kMayWait)
    return fmt::format("the kernel had not ended after {} s", Duration(batch.checked_run.value().time_limit) / 1s);
  if (failure.code == ReasonCode::kNoRoom)
    return fmt::format(
        "the GPU has no room for the capture's {} MiB. Free some of its memory, or choose another with --devices",
        input_bytes_ / kMiB);
  if (has_any(failure.text, {"NO_BINARY_FOR_GPU", "INVALID_IMAGE", "UNSUPPORTED_PTX"})) {
    return fmt::format(
        "this GPU ({}) cannot run the cubin ({}). The capture is from {}; give --with a kernel for this one",
        capability_of(gpu_), failure.text, capability_of(launch().gpu));
  }
  if (failure.text.starts_with("cannot wait for the GPU"))
    return "the kernel faulted" + failure.text.substr(failure.text.find(':'));
  if (failure.text.starts_with("cannot replay a launch"))
    return "the driver refused the launch; check its grid, block and shared memory" +
           failure.text.substr(failure.text.find(':'));
  return failure.text;
}

RunnerReply::Checked Rerunner::run(const Batch& batch, std::vector<Record>& records) {
  RunnerReply::Checked checked;
  for (int tries = 1;; ++tries) {
    if (!runner_) {
      runner_ = std::make_unique<RunnerProcess>(setup_, scratch() / fmt::format("runner-{}", runners_started_++),
                                                captured_.store.file());
      records_of_runner_.clear();
    }
    records = records_of_runner_;
    Reason failure;
    bool was_address_taken = false;
    const auto consume = [&](RunnerReply reply) {
      if (auto* record = std::get_if<Record>(&reply.content)) {
        if (is_said_once(*record)) records_of_runner_.push_back(*record);
        records.push_back(std::move(*record));
      }
      if (const auto* outputs = std::get_if<RunnerReply::Checked>(&reply.content)) checked = *outputs;
      if (const auto* failed = std::get_if<RunnerReply::Failed>(&reply.content)) failure = failed->reason;
      was_address_taken = std::holds_alternative<RunnerReply::AddressTaken>(reply.content);
      if (was_address_taken) failure = {ReasonCode::kFailure, "the capture's addresses cannot be had on this machine"};
      return !failure && !std::holds_alternative<RunnerReply::Done>(reply.content);
    };
    try {
      runner_->run(batch, kLongestSilence, Clock::now() + kLongestTry, consume);
    } catch (const Error& error) {
      failure = {ReasonCode::kFailure, std::string("the process that runs it failed: ") + error.what()};
    }
    if (!failure) return checked;
    runner_.reset();
    if (!was_address_taken || tries == kMostTriesForAddresses) throw Error(explain(failure, batch));
  }
}

Rerunner::Try Rerunner::run_captured() {
  Batch batch = batch_of(launch(), {});
  batch.checked_run.value().repeats_on_mismatch = kRepeatsForVariation;
  Try result;
  result.outputs = run(batch, result.records).outputs;
  captured_varies_ = result.outputs.agreement == Agreement::kVaries;
  return result;
}

Rerunner::Try Rerunner::run_swapped(const Swap& swap, const std::optional<Bytes>& cubin) {
  captured_.store.cut_to(input_bytes_);
  const std::optional<Stored> stored = cubin ? std::optional(captured_.store.append(*cubin)) : std::nullopt;
  Try result;
  result.outputs =
      run(batch_of(with_swap(launch(), swap, captured_.store, stored), pure_outputs_), result.records).outputs;
  result.outputs.is_of_swapped_kernel = true;
  if (captured_varies_ && !tolerance_ && result.outputs.agreement == Agreement::kDiffers)
    result.outputs.agreement = Agreement::kVaries;
  return result;
}

// An allocation is blanked to see what the kernel writes there. If its outputs still match with only that part blank,
// it does not read that part. A try that faults or hangs shows that it does.
void Rerunner::find_pure_outputs() {
  std::set<Address> tried;
  std::vector<Record> ignored;
  for (const auto& [index, pointer] : pointers_among(launch().kernel())) {
    const std::vector<Job::Memory>& memory = launch().after.memory;
    const auto home = std::ranges::find_if(memory, [&, &pointer = pointer](const Job::Memory& each) {
      return Span{each.address, each.content.bytes}.contains(pointer);
    });
    if (home == memory.end() || tried.size() == kMostOutputsSought || !tried.insert(pointer).second) continue;
    try {
      const Span rest{pointer, home->address + home->content.bytes - pointer};
      Batch probe = batch_of(launch(), std::span(&rest, 1));
      probe.checked_run.value().blanked = rest;
      probe.checked_run.value().measures = false;
      std::vector<Span> blanks = pure_outputs_;
      blanks.push_back(run(probe, ignored).written);
      if (blanks.back().bytes == 0) continue;

      Batch proof = batch_of(launch(), blanks);
      proof.checked_run.value().measures = false;
      if (run(proof, ignored).outputs.passes()) pure_outputs_ = std::move(blanks);
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace warpscope::rerun
