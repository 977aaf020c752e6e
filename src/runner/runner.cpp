#include "runner/runner.h"

#include <utility>

#include "engine/replay/passes.h"
#include "nvidia/cupti/cupti_instruments.h"
#include "runner/checked_run.h"
#include "runner/window_loader.h"

namespace warpscope::runner {

Runner::Runner(CollectorLink& link, const Batch& first)
    : link_(link),
      plan_(first.plan),
      process_({.keeps_cubins = true, .patience = Duration(first.patience)}),
      rows_({}, link, nvidia::cupti_tracer(), [] { return nullptr; }),
      counters_(nvidia::cupti_instruments(), plan_.metrics, link, {first.run_folder, "runner"}, [] {}),
      cubins_(process_.cubins, link),
      watchdog_([&link](const std::string& why, Device*) {
        link.end_with({RunnerReply::Failed{{ReasonCode::kFailure, why}}});
      }),
      env_{process_.idle,
           process_.memory,
           process_.reach,
           process_.calls,
           nvidia::cupti_tracer(),
           nvidia::cupti_instruments(),
           plan_,
           link,
           rows_,
           counters_,
           cubins_,
           watchdog_},
      measurer_(env_) {}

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
    if (!slice.empty()) measurer_.slices().measure({device, std::exchange(slice, {}), rewind});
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

// A machine that denies counters can still check the outputs and time the kernel.
void Runner::run_checked(JobLoader& loader, const Batch& batch, std::vector<Operation> job) {
  Device& device = loader.device();
  const Clock::time_point start = Clock::now();
  link_.reply({try_job(loader, batch, job)});
  if (!batch.checked_run.value().measures) return;

  // A swapped kernel may take far longer than the captured one, and the watchdog goes by this.
  Operation& launch = *std::ranges::find_if(job, [](const Operation& each) { return each.row.has_value(); });
  const KernelWork& kernel = *launch.kernel();
  *launch.timing = Timing{.end_ns = static_cast<std::uint64_t>((Clock::now() - start).count())};
  link_.emit(record::Launched{0,
                              kernel.function->name,
                              kernel.shape,
                              {device.ordinal()},
                              because(ReasonCode::kRunnerFailed),
                              {kernel.function->code_hash}});
  Slice slice{device, {}, [] {}};
  for (const Operation* each = job.data(); each <= &launch; ++each) slice.operations.push_back(each);
  const std::unique_ptr<Guard> current = device.make_current();
  device.prepare_for_passes(plan_.evict_cache);
  const std::vector<std::uint64_t> durations_ns = time_last_launch(env_, slice);
  *launch.timing = Timing{.end_ns = durations_ns[durations_ns.size() / 2]};
  link_.emit(record::Timed{0, **launch.timing});
  try {
    counters_.take_turn(device);
    measure(device, {std::move(job)});
  } catch (const MeasurementError&) {
    link_.emit(record::Missed{0, record::Data::kCounters, current_failure()});
  }
  counters_.release();
  link_.emit(record::Repeated{0, durations_ns});
}

RunnerReply::Done Runner::run_window(JobLoader& loader, const Batch& batch) {
  const auto trying = [&](std::optional<std::size_t> step) { link_.reply({RunnerReply::Trying{step}}); };
  LoadedWindow loaded(loader, batch, process_.memory, trying);
  Window& window = loaded.window();
  trying(std::nullopt);
  counters_.take_turn(*window.device);
  RunnerReply::Done done;
  if (const std::optional<LaunchId> row = batch.window.value().range) {
    if (const Reason refusal = measurer_.measure_range(window, *row))
      link_.emit(record::Missed{*row, record::Data::kCounters, refusal});
  } else {
    Rehearsal rehearsal(*window.device, watchdog_, window.operations, process_.idle.grace());
    rehearsal.observe(trying);
    std::set<const Operation*> settled;
    measurer_.measure_launches(window, rehearsal, settled);
    done.waiting_kernels = measurer_.report_waiting(rehearsal, settled);
  }
  counters_.release();
  window.device->release_scratch();
  return done;
}

RunnerReply::Done Runner::run(const Batch& batch) {
  plan_ = batch.plan;
  JobLoader& loader = loaders_.try_emplace(batch.gpu.ordinal, batch.gpu, process_.cubins).first->second;
  Device& device = loader.device();
  if (batch.window) return run_window(loader, batch);
  const auto trying = [&](std::size_t job) { link_.reply({RunnerReply::Trying{job}}); };
  const JobLoader::Loaded loaded = loader.load(batch, trying);

  if (batch.checked_run) {
    run_checked(loader, batch, loaded.jobs.at(0));
    return {};
  }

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
  return {};
}

}  // namespace warpscope::runner
