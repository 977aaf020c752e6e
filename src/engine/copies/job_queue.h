#pragma once

#include "engine/copies/runner_client.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// The launches that no window can hold, each with copies of its own inputs, until the runner replays them. Needs the
// gate's lock.
class JobQueue {
 public:
  // The runner must outlive it.
  JobQueue(const ModeEnvironment& env, const ReplayLimits& limits, RunnerClient& runner)
      : env_(env), limits_(limits), runner_(runner) {}

  // Why the runner cannot take a submission that `hazard` keeps out of a window, if it cannot.
  [[nodiscard]] Reason obstacle_to(const Submission& submission, const Reason& hazard) const;
  // Copies its inputs. The work ahead of it in its stream must have ended. Throws Error.
  void add(const Submission& submission, const Reason& hazard, std::optional<std::uint64_t> most_bytes);
  // The driver refused it.
  void withdraw(const Submission& submission);

  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] bool has_failed() const { return !failures_.empty() || runner_.has_failed(); }
  [[nodiscard]] Clock::time_point oldest() const { return waiting_.front().added; }

  // These two empty the queue. For the first, the process must be at rest.
  void run();
  void give_up(const Reason& reason);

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
  Batch batch_of(const std::vector<Waiting>& jobs);

  void run_on_one_gpu(std::vector<Waiting> jobs);
  void blame(const Waiting& job, const Reason& failure);
  void miss(const Waiting& job, const Reason& reason) const;

  ModeEnvironment env_;
  ReplayLimits limits_;
  RunnerClient& runner_;

  std::vector<Waiting> waiting_;

  std::map<std::uint32_t, Stored> stored_cubins_;  // By load number.

  std::map<std::string, std::vector<Reason>> failures_;  // By kernel.
};

}  // namespace warpscope
