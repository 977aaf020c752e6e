#include "engine/copies/job_queue.h"

#include <fmt/format.h>

#include <utility>

#include "engine/copies/input_copier.h"
#include "engine/core/cubin_registry.h"  // LoadedCubin
#include "engine/replay/slice.h"

namespace warpscope {
namespace {
using namespace std::chrono_literals;

// Each failure costs the start of a new runner, so a kernel or the runner itself gets only so many.
constexpr std::size_t kMostFailures = 2;
constexpr int kMostTriesForAddresses = 4;
constexpr Duration kRunnerLingers = 5s;
constexpr Duration kLongestSilence = 30s;
// The runner has a watchdog of its own. This is for a hang that it misses.
constexpr Duration kLeastAllowance = 10min;
constexpr std::uint64_t kSlowestBatch = 20'000;

constexpr Duration kLongestWaitForRoom = 1s;

Reason runner_failure(const std::string& what) {
  return {ReasonCode::kRunnerFailed,
          "its replay on copies, in a second process, failed (" + what + "); --replay-mode application measures it"};
}

// The hazards that would stop the runner too.
bool rules_out_runner(ReasonCode code) {
  using enum ReasonCode;
  return code == kWaitsForPeer || code == kStreamCapture || code == kContextLost || code == kFailure;
}

std::optional<LaunchId> row_settled_by(const Record& record) {
  if (const auto* values = std::get_if<record::Values>(&record)) return values->id;
  const auto* missed = std::get_if<record::Missed>(&record);
  if (missed != nullptr && missed->data == record::Data::kCounters) return missed->id;
  return std::nullopt;
}
}  // namespace
Reason JobQueue::obstacle_to(const Submission& submission, const Reason& hazard) const {
  if (Reason own = obstacle_to_copies(submission, env_.memory)) return own;
  if (env_.rows.unavailable()) return env_.rows.unavailable();
  // A graph's host functions could feed its kernels.
  if (rules_out_runner(hazard.code) || submission.runs_host_code) return hazard;
  if (failures_in_a_row_.size() >= kMostFailures) return failures_in_a_row_.back();
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel == nullptr) continue;
    const auto failed = failures_.find(kernel->function->name);
    if (failed != failures_.end() && failed->second.size() >= kMostFailures) return failed->second.back();
  }
  return {};
}

bool JobQueue::is_full() const {
  std::size_t operations = 0;
  std::map<Address, std::uint64_t> unstored;
  for (const Waiting& each : waiting_) {
    operations += each.operations.size();
    for (const Job::Memory& piece : each.job.memory) {
      if (piece.every_byte) unstored[piece.address] = piece.content.bytes;
    }
  }
  std::uint64_t bytes = store_ ? store_->bytes() : 0;
  for (const auto& [address, size] : unstored) bytes += size;
  return !empty() && (operations >= Slice::kMostKernels || bytes >= limits_.batch_bytes);
}

void JobQueue::add(const Submission& submission, const Reason& hazard, std::optional<std::uint64_t> most_bytes) {
  Store& store = store_ ? *store_ : store_.emplace();
  Device& device = *submission.device;
  store_cubins(submission, store, room_for_copies(device, store), stored_cubins_);
  const std::uint64_t bytes_before = store.bytes();
  const std::uint64_t room = room_for_copies(device, store);
  try {
    waiting_.push_back(
        {copy_inputs(submission, env_.memory, store, std::min(room, most_bytes.value_or(room)), env_.idle.patience()),
         submission.operations, device.info(), submission.correlation, hazard, submission.is_graph(), Clock::now()});
  } catch (...) {
    store.cut_to(bytes_before);
    throw;
  }
}

void JobQueue::withdraw(const Submission& submission) {
  std::erase_if(waiting_, [&](const Waiting& each) { return each.correlation == submission.correlation; });
}

void JobQueue::miss(const Waiting& job, const Reason& reason) const {
  env_.rows.miss(job.operations, job.is_graph ? within_graph(reason) : reason);
}

void JobQueue::give_up(const Reason& reason) {
  for (const Waiting& job : std::exchange(waiting_, {})) miss(job, reason);
  stored_cubins_.clear();
  if (store_) store_->cut_to(0);
}

// What kept the job out of a window often says best why it failed on copies.
void JobQueue::blame(const Waiting& job, const Reason& failure) {
  using enum ReasonCode;
  const ReasonCode hazard = job.hazard.code;
  Reason reason = failure;
  if (failure.code == kMayWait && (hazard == kHostMemoryInRange || hazard == kSystemMemory))
    reason = because(kWaitsForHost);
  if (failure.code == kMayWait && hazard == kSharedMemory) reason = job.hazard;
  if (failure.code == kRunnerFailed && hazard == kDeviceHeap) reason = job.hazard;
  miss(job, reason);
  if (!job.is_graph) failures_[job.operations.front().kernel()->function->name].push_back(reason);
}

Batch JobQueue::batch_of(const std::vector<Waiting>& jobs) {
  Batch batch{env_.plan, rendezvous_.folder, env_.idle.patience().count(), jobs.front().gpu, stored_cubins_};
  // Copying a job's inputs leaves the cache in no state that the program had.
  batch.plan.evict_cache = true;
  for (const Waiting& each : jobs) {
    Job& job = batch.jobs.emplace_back(each.job);
    for (std::size_t index = 0; index < job.steps.size(); ++index) {
      job.steps[index].row = each.operations[index].row;
      job.steps[index].duration_ns = each.operations[index].duration_ns();
    }
  }
  return batch;
}

// Takes the rows that the runner settles out of the jobs.
JobQueue::Outcome JobQueue::attempt(std::vector<Waiting>& jobs) {
  std::map<LaunchId, Operation*> unsettled;
  Duration allowance = kLeastAllowance;
  for (Waiting& job : jobs) {
    for (Operation& operation : job.operations) {
      if (operation.row) unsettled[*operation.row] = &operation;
      allowance += Duration(kSlowestBatch * operation.duration_ns());
    }
  }
  Outcome outcome;
  const auto forward = [&](const Record& record) {
    env_.sink.emit(record);
    const std::optional<LaunchId> row = row_settled_by(record);
    if (row && unsettled.contains(*row)) unsettled.at(*row)->row.reset();
  };
  const auto consume = [&](RunnerReply reply) {
    if (const auto* record = std::get_if<Record>(&reply.content)) forward(*record);
    if (const auto* trying = std::get_if<RunnerReply::Trying>(&reply.content)) outcome.culprit = trying->job;
    if (const auto* failed = std::get_if<RunnerReply::Failed>(&reply.content)) outcome.failure = failed->reason;
    if (std::holds_alternative<RunnerReply::AddressTaken>(reply.content)) {
      outcome = {runner_failure("it could not take the program's addresses"), std::nullopt, true};
    }
    return !outcome.failure && !std::holds_alternative<RunnerReply::Done>(reply.content);
  };
  try {
    static std::atomic<int> runners_started = 0;
    if (!runner_ && store_) {
      const std::string name =
          fmt::format("{}.runner-{}-{}", rendezvous_.process_name, env_.plan.run, runners_started++);
      runner_ = std::make_unique<RunnerProcess>(setup_, rendezvous_.folder / name, store_->file());
    }
    runner_->run(batch_of(jobs), kLongestSilence, Clock::now() + allowance, consume);
  } catch (const Error&) {
    outcome.failure = current_failure();
  }
  if (outcome.failure.code == ReasonCode::kFailure) outcome.failure = runner_failure(outcome.failure.text);
  if (outcome.failure) stop_runner();
  return outcome;
}

// A job that faults or hangs takes the runner with it, and the others get a new one.
void JobQueue::run_on_one_gpu(std::vector<Waiting> jobs) {
  for (int tries_for_addresses = 1; !jobs.empty();) {
    const Outcome outcome = attempt(jobs);
    if (!outcome.failure) {
      failures_in_a_row_.clear();
      return;
    }
    if (outcome.culprit) {
      blame(jobs.at(*outcome.culprit), outcome.failure);
      jobs.erase(jobs.begin() + static_cast<std::ptrdiff_t>(*outcome.culprit));
      std::erase_if(jobs, [&](const Waiting& job) {
        const auto failed =
            job.is_graph ? failures_.end() : failures_.find(job.operations.front().kernel()->function->name);
        const bool is_hopeless = failed != failures_.end() && failed->second.size() >= kMostFailures;
        if (is_hopeless) miss(job, failed->second.back());
        return is_hopeless;
      });
    } else if (!outcome.address_was_taken || ++tries_for_addresses > kMostTriesForAddresses) {
      const ReasonCode code = outcome.failure.code;
      if (is_permanent(code) || code == ReasonCode::kCountersHeldByTool) env_.rows.explain(outcome.failure);
      if (code != ReasonCode::kNoRoom) failures_in_a_row_.push_back(outcome.failure);
      for (const Waiting& job : jobs) miss(job, outcome.failure);
      return;
    }
  }
}

void JobQueue::run() {
  env_.rows.harvest(true);
  env_.counters.release();
  std::map<std::uint32_t, std::vector<Waiting>> by_gpu;
  for (Waiting& job : std::exchange(waiting_, {})) by_gpu[job.gpu.ordinal].push_back(std::move(job));
  for (auto& [ordinal, jobs] : by_gpu) run_on_one_gpu(std::move(jobs));
  give_up({});
  last_run_ = Clock::now();
}

void JobQueue::make_room(Device& device, std::optional<std::uint64_t> bytes) {
  if (!runner_) return;
  const std::uint64_t spare = device.spare_bytes(Tier::kDevice);
  if (bytes && spare >= *bytes + kAllocationMargin) return;
  stop_runner();
  // The driver frees a process's memory a moment after its end.
  const Clock::time_point deadline = Clock::now() + std::min(kLongestWaitForRoom, env_.idle.patience());
  while (device.spare_bytes(Tier::kDevice) <= spare && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

void JobQueue::stop_idle_runner() {
  if (empty() && Clock::now() - last_run_ > kRunnerLingers) stop_runner();
}

}  // namespace warpscope
