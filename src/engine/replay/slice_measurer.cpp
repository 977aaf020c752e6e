#include "engine/replay/slice_measurer.h"

#include <algorithm>
#include <utility>

#include "engine/replay/passes.h"
#include "model/metrics.h"

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestWait = 120s;

// Evicting by copy leaves 2 MiB dirty. Those are written back only by a kernel that runs long enough to push them out.
bool needs_exact_eviction(const CounterConfig& config, const Operation& operation) {
  constexpr std::uint64_t kTooShortToEvictNs = 5000;
  return operation.duration_ns() > kTooShortToEvictNs && std::ranges::any_of(config.metrics, counts_dram_writes);
}

// An eviction adds a third to the cost of measuring a short kernel.
bool depends_on_cache(const CounterConfig& config) { return !std::ranges::all_of(config.metrics, ignores_cache); }

// Stops with an error if CUPTI wants more passes than it announced, so that a fault of its own cannot hang the program.
void repeat_until_done(RangeProfiler& profiler, const CounterConfig& config, const std::function<void()>& next_pass) {
  for (std::size_t done = 1; !profiler.stop(); ++done) {
    if (done > 2 * config.passes + 2) throw Error("CUPTI keeps asking for more passes");
    next_pass();
  }
}

}  // namespace

const Bytes& SliceMeasurer::run_passes(const Slice& slice, const RangeSetup& setup, const CountKernel& launch,
                                       record::Progress progress) {
  RangeProfiler* profiler = nullptr;
  const auto start = [&] {
    if (profiler == nullptr) {
      profiler = &env_.counters.start_first_pass(slice.device, [&](RangeProfiler& fresh) { fresh.configure(setup); });
    } else {
      profiler->start();
    }
  };
  const Pace pace = std::ranges::any_of(setup.config->metrics, patches_kernels) ? Pace::kPatched : Pace::kUsual;
  const auto pass = [&] {
    env_.sink.emit(progress);
    ++progress.pass;
    run_slice(
        env_.watchdog, slice, start,
        [&](const Operation& operation, const KernelWork&) { launch(operation, *profiler); }, pace);
  };
  pass();
  repeat_until_done(*profiler, *setup.config, pass);
  return profiler->decode(setup.capacity);
}

SliceMeasurer::Evaluation SliceMeasurer::count(const Slice& slice, const CounterConfig& config,
                                               const record::Progress& progress) {
  Device& device = slice.device;
  const bool minds_cache = depends_on_cache(config);
  const auto evicts = [&](const Operation& operation) { return minds_cache && starts_cold(env_.plan, operation); };
  const bool skips = env_.instruments.can_skip_kernels(config);
  std::vector<std::size_t> selected_ranges;
  std::size_t ranges = 0;
  std::set<const Operation*> swept;
  for (const Operation* operation : slice.operations) {
    if (operation->kernel() == nullptr) continue;
    if (evicts(*operation) && needs_exact_eviction(config, *operation)) swept.insert(operation);
    if (!skips && swept.contains(operation)) ++ranges;
    if (operation->row) selected_ranges.push_back(ranges);
    if (!skips || operation->row) ++ranges;
  }

  const CountKernel launch = [&](const Operation& operation, RangeProfiler& profiler) {
    if (skips && swept.contains(&operation)) profiler.set_counting(false);
    if (evicts(operation)) device.evict_cache(swept.contains(&operation));
    if (skips) profiler.set_counting(operation.row.has_value());
    device.issue(operation.work, 0);
  };
  const auto count_into = [&](const CounterLayout* layout) {
    return &run_passes(slice, {&config, RangeStyle::kEachKernel, ranges, layout, skips}, launch, progress);
  };
  std::unique_ptr<CounterLayout>& compact = layouts_[&config];
  if (!compact) compact = env_.instruments.compact_layout(config);
  const Bytes* data = compact->is_usable() ? count_into(compact.get()) : nullptr;
  if (data == nullptr || !compact->validate(*data)) data = count_into(nullptr);

  return [&instruments = env_.instruments, &config, data, selected_ranges](std::vector<record::Values>& results) {
    const std::vector<std::vector<double>> values = instruments.evaluate(config, *data, selected_ranges);
    for (std::size_t index = 0; index < results.size(); ++index) {
      std::ranges::copy(values[index], std::back_inserter(results[index].values));
    }
  };
}

// Values come last, since they tell the launcher that a launch is done.
void SliceMeasurer::spool_aside(std::vector<record::Values> results, Evaluation last) {
  env_.counters.evaluate_aside([&sink = env_.sink, results = std::move(results), last = std::move(last)]() mutable {
    try {
      if (last) last(results);
      sink.emit_all(std::vector<Record>(results.begin(), results.end()));
    } catch (...) {
      const Reason failure = current_failure();
      sink.emit(record::Notice{true, failure.text});
      for (const record::Values& result : results) {
        sink.emit(record::Missed{result.id, record::Data::kCounters, failure});
      }
    }
  });
}

// A failure costs only this kind of data.
void SliceMeasurer::collect_beside(const Slice& slice, record::Data data, const std::function<void()>& pass) {
  env_.counters.disable_profiler();
  try {
    env_.counters.when_free(pass);
  } catch (const Error&) {
    if (is_permanent(current_failure().code)) throw;
    const Reason reason = env_.rows.explain(current_failure());
    env_.rows.stop_tracing();
    slice.device.wait_idle(kLongestWait);
    for (const Operation* operation : slice.operations) {
      if (operation->row) env_.sink.emit(record::Missed{*operation->row, data, reason});
    }
  }
}

Duration SliceMeasurer::cost_of_unselected(const Device& device) const {
  const auto can_skip = [&](const CounterConfig& group) { return env_.instruments.can_skip_kernels(group); };
  return std::ranges::all_of(env_.counters.metrics_of(device).groups, can_skip) ? 10us : Slice::kCostOfKernel;
}

std::uint32_t SliceMeasurer::passes_on(const Device& device) const {
  const MetricRequest& request = env_.plan.metrics;
  return env_.counters.metrics_of(device).passes + (request.pc_samples ? 1 : 0) + (request.instruction_counts ? 1 : 0) +
         (request.timed.empty() ? 0 : 1);
}

std::size_t SliceMeasurer::most_kernels(const Device& device) const {
  return passes_on(device) > 1 ? Slice::kMostKernels : Slice::kMostKernelsInOnePass;
}

void SliceMeasurer::measure(const Slice& slice) {
  Device& device = slice.device;
  const std::unique_ptr<Guard> current = device.make_current();
  const DeviceMetrics& metrics = env_.counters.metrics_of(device);
  const MetricRequest& request = env_.plan.metrics;
  device.prepare_for_passes(
      std::ranges::any_of(slice.operations, [&](const Operation* each) { return starts_cold(env_.plan, *each); }));

  const std::uint32_t passes = passes_on(device);
  std::vector<record::Values> results;
  for (const Operation* operation : slice.operations) {
    if (operation->row) results.push_back({*operation->row, {}, passes});
  }
  record::Progress progress{0, passes, results.size()};
  if (metrics.passes > 1) repeat_for_spread(env_, slice);

  Evaluation pending;
  const auto evaluate_pending = [&] {
    if (pending) std::exchange(pending, nullptr)(results);
  };
  for (const CounterConfig& group : metrics.groups) {
    evaluate_pending();
    pending = count(slice, group, progress);
    progress.pass += static_cast<std::uint32_t>(group.passes);
  }

  const auto beside = [&](bool wanted, record::Data data, std::span<const Slice> parts,
                          const std::function<void(const Slice&)>& pass) {
    if (!wanted) return;
    evaluate_pending();
    env_.sink.emit(progress);
    ++progress.pass;
    for (const Slice& part : parts) collect_beside(part, data, [&] { pass(part); });
  };
  // The timer samples every kernel and the instruction counter patches every one, so neither is given long gaps.
  const std::vector<Slice> parts = dense_parts(slice, env_.watchdog, env_.plan.evict_cache ? 0 : Slice::kLeadIn);
  beside(!request.timed.empty(), record::Data::kTimeSeries, parts,
         [&](const Slice& part) { sample_on_timer(env_, part, metrics.chip); });
  beside(request.pc_samples, record::Data::kSource, {&slice, 1},
         [&](const Slice& all) { pc_sampling_.run(env_, all); });
  beside(request.instruction_counts, record::Data::kSource, parts,
         [&](const Slice& part) { count_instructions(env_, part, metrics.chip); });

  spool_aside(std::move(results), std::move(pending));
  env_.counters.note_use();
}

void SliceMeasurer::measure_range(Device& device, LaunchId row, const std::function<void()>& rewind,
                                  const std::function<void()>& run) {
  const std::unique_ptr<Guard> current = device.make_current();
  const DeviceMetrics& metrics = env_.counters.metrics_of(device);
  device.prepare_for_passes(env_.plan.evict_cache);
  const auto prepare = [&] {
    rewind();
    if (env_.plan.evict_cache) device.evict_cache(true);
    device.wait(0, kLongestWait);
  };

  record::Values result{row, {}, metrics.passes};
  for (const CounterConfig& group : metrics.groups) {
    prepare();
    RangeProfiler& profiler = env_.counters.start_first_pass(device, [&](RangeProfiler& fresh) {
      fresh.configure({&group, RangeStyle::kOneRange, 1});
    });
    run();
    repeat_until_done(profiler, group, [&] {
      prepare();
      profiler.start();
      run();
    });
    const std::size_t only_range = 0;
    std::ranges::copy(env_.instruments.evaluate(group, profiler.decode(1), std::span(&only_range, 1)).front(),
                      std::back_inserter(result.values));
  }

  env_.sink.emit(result);
  env_.counters.note_use();
}

}  // namespace warpscope
