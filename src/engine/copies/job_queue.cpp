#include "engine/copies/job_queue.h"

#include <utility>

#include "engine/copies/input_copier.h"
#include "engine/core/cubin_registry.h"  // LoadedCubin
#include "engine/replay/slice.h"

namespace warpscope {
namespace {
// The hazards that would stop the runner too.
bool rules_out_runner(ReasonCode code) {
  using enum ReasonCode;
  return code == kWaitsForPeer || code == kStreamCapture || code == kContextLost || code == kFailure;
}

}  // namespace
Reason JobQueue::obstacle_to(const Submission& submission, const Reason& hazard) const {
  if (Reason own = obstacle_to_copies(submission, env_.memory)) return own;
  if (env_.rows.unavailable()) return env_.rows.unavailable();
  // A graph's host functions could feed its kernels.
  if (rules_out_runner(hazard.code) || submission.runs_host_code) return hazard;
  if (Reason obstacle = runner_.obstacle()) return obstacle;
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel == nullptr) continue;
    const auto failed = failures_.find(kernel->function->name);
    if (failed != failures_.end() && failed->second.size() >= RunnerClient::kMostFailures) return failed->second.back();
  }
  return {};
}

bool JobQueue::is_full() const {
  if (empty()) return false;
  std::size_t operations = 0;
  std::map<Address, std::uint64_t> unstored;
  for (const Waiting& each : waiting_) {
    operations += each.operations.size();
    for (const Job::Memory& piece : each.job.memory) {
      if (piece.every_byte) unstored[piece.address] = piece.content.bytes;
    }
  }
  std::uint64_t bytes = runner_.store().bytes();
  for (const auto& [address, size] : unstored) bytes += size;
  return operations >= Slice::kMostKernels || bytes >= limits_.batch_bytes;
}

void JobQueue::add(const Submission& submission, const Reason& hazard, std::optional<std::uint64_t> most_bytes) {
  Store& store = runner_.store();
  Device& device = *submission.device;
  store_cubins(submission.operations, store, room_for_copies(device, store), stored_cubins_);
  const std::uint64_t bytes_before = store.bytes();
  const std::uint64_t room = room_for_copies(device, store);
  const Extent extent = hazard.code == ReasonCode::kHiddenPointer ? Extent::kAlsoSmallRegions : Extent::kReached;
  try {
    waiting_.push_back({copy_inputs(submission, env_.memory, store, std::min(room, most_bytes.value_or(room)),
                                    env_.idle.patience(), extent),
                        submission.operations, device.info(), submission.correlation, hazard, submission.is_graph(),
                        Clock::now()});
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
  if (!std::exchange(stored_cubins_, {}).empty()) runner_.store().cut_to(0);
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
  Batch batch = runner_.empty_batch(jobs.front().gpu);
  batch.cubins = stored_cubins_;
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

// A job that faults or hangs takes the runner with it, and the others get a new one.
void JobQueue::run_on_one_gpu(std::vector<Waiting> jobs) {
  while (!jobs.empty()) {
    Duration work{};
    for (const Waiting& job : jobs) work += time_in_program(job.operations);
    const RunnerClient::Outcome outcome = runner_.run(batch_of(jobs), work);
    if (!outcome.failure) return;
    for (Waiting& job : jobs) clear_rows(job.operations, outcome.settled);
    if (!outcome.culprit) {
      for (const Waiting& job : jobs) miss(job, outcome.failure);
      return;
    }
    blame(jobs.at(*outcome.culprit), outcome.failure);
    jobs.erase(jobs.begin() + static_cast<std::ptrdiff_t>(*outcome.culprit));
    std::erase_if(jobs, [&](const Waiting& job) {
      const auto failed =
          job.is_graph ? failures_.end() : failures_.find(job.operations.front().kernel()->function->name);
      const bool is_hopeless = failed != failures_.end() && failed->second.size() >= RunnerClient::kMostFailures;
      if (is_hopeless) miss(job, failed->second.back());
      return is_hopeless;
    });
  }
}

void JobQueue::run() {
  env_.rows.harvest(true);
  std::map<std::uint32_t, std::vector<Waiting>> by_gpu;
  for (Waiting& job : std::exchange(waiting_, {})) by_gpu[job.gpu.ordinal].push_back(std::move(job));
  for (auto& [ordinal, jobs] : by_gpu) run_on_one_gpu(std::move(jobs));
  give_up({});
}

}  // namespace warpscope
