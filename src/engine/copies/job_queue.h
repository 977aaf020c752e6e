#pragma once

#include "engine/copies/runner_process.h"
#include "engine/copies/store.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// The launches that wait to be replayed on copies, and the runner that does it. Whatever happens to the runner costs
// only rows their counters. Needs the gate's lock.
class JobQueue {
 public:
  JobQueue(const ModeEnvironment& env, const ReplayLimits& limits, RunnerSetup setup, Rendezvous rendezvous)
      : env_(env), limits_(limits), setup_(std::move(setup)), rendezvous_(std::move(rendezvous)) {}

  // Why the runner cannot take a submission that `hazard` keeps out of a window, if it cannot.
  [[nodiscard]] Reason obstacle_to(const Submission& submission, const Reason& hazard) const;
  // Copies its inputs. The work ahead of it in its stream must have ended. Throws Error.
  void add(const Submission& submission, const Reason& hazard, std::optional<std::uint64_t> most_bytes);
  // The driver refused it.
  void withdraw(const Submission& submission);

  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] bool has_failed() const { return !failures_.empty() || !failures_in_a_row_.empty(); }
  [[nodiscard]] Clock::time_point oldest() const { return waiting_.front().added; }

  // These two empty the queue. For the first, the process must be at rest.
  void run();
  void give_up(const Reason& reason);

  // The runner's context takes GPU memory. It starts again when it is needed.
  void make_room(Device& device, std::optional<std::uint64_t> bytes);
  void stop_idle_runner();
  void stop_runner() noexcept { runner_.reset(); }

 private:
  struct Waiting {
    Job job;
    std::vector<Operation> operations;  // For their rows, and their times in the program.
    DeviceInfo gpu;
    std::uint32_t correlation = 0;
    Reason hazard;
    bool is_graph = false;
    Clock::time_point added;
  };
  struct Outcome {
    Reason failure;
    std::optional<std::uint64_t> culprit;
    bool address_was_taken = false;
  };

  Batch batch_of(const std::vector<Waiting>& jobs);
  Outcome attempt(std::vector<Waiting>& jobs);
  void run_on_one_gpu(std::vector<Waiting> jobs);
  void blame(const Waiting& job, const Reason& failure);
  void miss(const Waiting& job, const Reason& reason) const;

  ModeEnvironment env_;
  ReplayLimits limits_;
  RunnerSetup setup_;
  Rendezvous rendezvous_;

  std::vector<Waiting> waiting_;
  std::optional<Store> store_;
  std::map<std::uint32_t, Stored> stored_cubins_;  // By load number.
  std::unique_ptr<RunnerProcess> runner_;
  Clock::time_point last_run_;
  std::map<std::string, std::vector<Reason>> failures_;  // By kernel.
  std::vector<Reason> failures_in_a_row_;                // Of the runner, for which no job was to blame.
};

}  // namespace warpscope
