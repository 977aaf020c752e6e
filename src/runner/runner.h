#pragma once

#include "engine/core/process_state.h"
#include "engine/replay/window_measurer.h"
#include "runner/collector_link.h"
#include "runner/job_loader.h"

namespace warpscope::runner {

// Measures batches with the same passes as a window's slices. Nothing here is the program's, so nothing is put back,
// and any failure simply ends the process.
class Runner {
 public:
  // All batches have the counters of the first.
  Runner(CollectorLink& link, const Batch& first);

  RunnerReply::Done run(const Batch& batch);

 private:
  void rehearse(Device& device, const std::vector<Operation>& job);
  RunnerReply::Done run_window(JobLoader& loader, const Batch& batch);
  void run_checked(JobLoader& loader, const Batch& batch, std::vector<Operation> job);
  void measure(Device& device, const std::vector<std::vector<Operation>>& jobs);

  CollectorLink& link_;
  Plan plan_;
  ProcessState process_;
  std::map<std::uint32_t, JobLoader> loaders_;  // By ordinal.
  LaunchRows rows_;
  CounterAccess counters_;
  CubinSpooler cubins_;
  Watchdog watchdog_;
  ModeEnvironment env_;
  WindowMeasurer measurer_;
};

}  // namespace warpscope::runner
