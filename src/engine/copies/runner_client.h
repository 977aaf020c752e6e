#pragma once

#include "engine/copies/runner_process.h"
#include "engine/copies/store.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// Gives batches to the runner, starts one when there is none, and passes its records on. Whatever happens to the runner
// costs only rows their counters. Needs the gate's lock.
class RunnerClient {
 public:
  // Each failure costs the start of a new runner, so a kernel or the runner itself gets only so many.
  static constexpr std::size_t kMostFailures = 2;

  struct Outcome {
    Reason failure;
    std::optional<std::uint64_t> culprit;  // The job, or the step of the window, that the failure is the fault of.
    std::set<LaunchId> settled;            // The rows that got their values or their reason.
    std::vector<std::string> waiting_kernels;
  };

  RunnerClient(const ModeEnvironment& env, RunnerSetup setup, Rendezvous rendezvous)
      : env_(env), setup_(std::move(setup)), rendezvous_(std::move(rendezvous)) {}

  // The file that the runner reads cubins and copies from.
  Store& store() { return store_ ? *store_ : store_.emplace(); }
  [[nodiscard]] Batch empty_batch(const DeviceInfo& gpu) const;
  // The process must be at rest. `work` is how long the batch's operations took in the program.
  Outcome run(const Batch& batch, Duration work);

  // Why no runner is started any more, if none is.
  [[nodiscard]] Reason obstacle() const;
  [[nodiscard]] bool has_failed() const { return !failures_in_a_row_.empty(); }

  // The runner's context takes GPU memory. It starts again when it is needed.
  [[nodiscard]] bool is_running() const { return process_ != nullptr; }
  void make_room(Device& device, std::optional<std::uint64_t> bytes);
  void stop_if_idle();
  void stop() noexcept { process_.reset(); }

 private:
  // Returns false if this runner happens to use one of the program's addresses itself.
  bool attempt(const Batch& batch, Duration work, Outcome& outcome);

  ModeEnvironment env_;
  RunnerSetup setup_;
  Rendezvous rendezvous_;
  std::optional<Store> store_;
  std::unique_ptr<RunnerProcess> process_;
  Clock::time_point last_run_;
  std::vector<Reason> failures_in_a_row_;  // For which no job was to blame.
};

}  // namespace warpscope
