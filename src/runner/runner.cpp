#include "runner/runner.h"

#include <utility>

#include "nvidia/cupti/cupti_instruments.h"

namespace warpscope::runner {

Runner::Runner(CollectorLink& link, const Batch& first)
    : link_(link),
      plan_(first.plan),
      process_({.keeps_cubins = true, .patience = Duration(first.patience)}),
      rows_({}, link, nvidia::cupti_tracer(), [] { return nullptr; }),
      counters_(nvidia::cupti_instruments(), plan_.metrics, link, {first.run_folder, "runner"}, [] {}),
      cubins_(process_.cubins, link),
      watchdog_([&link](const std::string& why) {
        link.end_with({RunnerReply::Failed{{ReasonCode::kFailure, why}}});
      }),
      measurer_({process_.idle, process_.memory, process_.reach, nvidia::cupti_tracer(), nvidia::cupti_instruments(),
                 plan_, link, rows_, counters_, cubins_, watchdog_}) {}

// Under the profiler, a kernel that faults or waits could not be told from the others.
void Runner::rehearse(Device& device, const std::vector<Operation>& job) {
  for (const Operation& operation : job) {
    device.issue(operation.work, 0);
    const Duration limit = operation.kernel() == nullptr
                               ? Watchdog::kNoLimit
                               : 2 * Duration(operation.duration_ns()) + process_.idle.grace();
    if (!device.wait(0, limit)) link_.end_with({RunnerReply::Failed{because(ReasonCode::kMayWait)}});
  }
}

// A slice that begins within a job, such as a long graph, is rewound by running the start of that job.
void Runner::measure(Device& device, const std::vector<std::vector<Operation>>& jobs) {
  std::vector<const Operation*> slice;
  std::span<const Operation> lead_in;
  std::size_t kernels = 0;
  const auto finish_slice = [&] {
    while (!slice.empty() && !slice.back()->row) slice.pop_back();
    const auto rewind = [&] {
      for (const Operation& operation : lead_in) device.issue(operation.work, 0);
      device.synchronize(0);
    };
    if (!slice.empty()) measurer_.measure({device, std::exchange(slice, {}), rewind});
    kernels = 0;
  };
  for (const std::vector<Operation>& job : jobs) {
    for (std::size_t index = 0; index < job.size(); ++index) {
      if (kernels == Slice::kMostKernels) {
        finish_slice();
        lead_in = std::span(job).first(index);
      }
      slice.push_back(&job[index]);
      if (job[index].kernel() != nullptr) ++kernels;
    }
  }
  finish_slice();
}

void Runner::run(const Batch& batch) {
  JobLoader& loader = loaders_.try_emplace(batch.gpu.ordinal, batch.gpu, process_.cubins).first->second;
  Device& device = loader.device();
  const auto trying = [&](std::size_t job) { link_.reply({RunnerReply::Trying{job}}); };
  const JobLoader::Loaded loaded = loader.load(batch, trying);

  // Another process's passes would slow the rehearsal down.
  link_.reply({RunnerReply::Trying{}});
  counters_.take_turn(device);
  for (std::size_t index = 0; index < loaded.jobs.size(); ++index) {
    trying(index);
    rehearse(device, loaded.jobs[index]);
  }
  link_.reply({RunnerReply::Trying{}});
  measure(device, loaded.jobs);
  counters_.release();
  device.release_scratch();
}

}  // namespace warpscope::runner
