#include "engine/replay/passes.h"

#include <algorithm>

namespace warpscope {
namespace {

// Runs the slice with the trace on, and returns when each of its kernels ran. Empty if the trace is incomplete.
std::vector<std::pair<const Operation*, Timing>> run_traced(const ModeEnvironment& env, const Slice& slice,
                                                            const std::function<void()>& before_first,
                                                            const std::function<void()>& after_last) {
  Tracer& tracer = env.tracer;
  std::vector<std::pair<const Operation*, Timing>> times;
  run_slice(
      env.watchdog, slice,
      [&] {
        tracer.set_enabled(true);
        before_first();
      },
      [&](const Operation& operation, const KernelWork&) {
        if (operation.row && env.plan.evict_cache) slice.device.evict_cache(false);
        slice.device.issue(operation.work, 0);
        times.emplace_back(&operation, Timing{});
      });
  after_last();
  std::vector<TraceRecord> records = tracer.drain(true);
  tracer.set_enabled(false);
  // Kernels that a kernel launches have no call of their own.
  std::erase_if(records,
                [](const TraceRecord& each) { return each.kind != EventKind::kKernel || each.correlation == 0; });
  std::ranges::sort(records, {}, &TraceRecord::correlation);
  if (records.size() != times.size()) return {};
  for (std::size_t index = 0; index < records.size(); ++index) times[index].second = records[index].timing;
  return times;
}

// Averages neighbours, so that a long kernel's series is no longer than a chart can show.
std::vector<TimedValue> thinned(const std::vector<TimedValue>& series) {
  constexpr std::size_t kMostPoints = 64;
  const std::size_t step = divide_up(series.size(), kMostPoints);
  std::vector<TimedValue> points;
  for (std::size_t first = 0; first < series.size(); first += step) {
    const std::size_t count = std::min(step, series.size() - first);
    TimedValue& point = points.emplace_back(TimedValue{series[first].time_ns, 0});
    for (std::size_t at = first; at < first + count; ++at) point.value += series[at].value / static_cast<double>(count);
  }
  return points;
}

}  // namespace

void repeat_for_spread(const ModeEnvironment& env, const Slice& slice) {
  // In a long slice kernels recur, and their launches give a spread.
  constexpr std::size_t kLongSlice = 128;
  constexpr int kRepeats = 3;
  if (slice.operations.size() > kLongSlice) return;
  std::map<LaunchId, std::vector<std::uint64_t>> durations;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (const auto& [operation, timing] : run_traced(
             env, slice, [] {}, [] {})) {
      if (operation->row) durations[*operation->row].push_back(timing.duration_ns());
    }
  }
  for (auto& [row, each] : durations) env.sink.emit(record::Repeated{row, std::move(each)});
}

void sample_on_timer(const ModeEnvironment& env, const Slice& slice, const std::string& chip) {
  constexpr std::uint64_t kShortestIntervalNs = 2000;
  constexpr std::uint64_t kEvictionNs = 70'000;
  constexpr std::uint64_t kSamplesPerSlice = 2000;
  constexpr std::uint64_t kBufferBytes = 64 * kMiB;
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns() + kEvictionNs;
  const CounterConfig config = env.instruments.schedule_on_timer(chip, env.plan.metrics.timed).groups.at(0);
  const std::unique_ptr<PmSampler> sampler = env.instruments.pm_sampler(slice.device, config);
  sampler->set_up(std::max(kShortestIntervalNs, total_ns / kSamplesPerSlice), kBufferBytes);

  auto times = run_traced(
      env, slice, [&] { sampler->start(); }, [&] { sampler->stop(); });
  std::erase_if(times, [](const auto& each) { return !each.first->row; });
  // A sample belongs to the kernel that its middle falls in.
  const auto owner_of = [&](const PmSample& sample) {
    const std::uint64_t middle = sample.start_ns + (sample.end_ns - sample.start_ns) / 2;
    const auto next = std::ranges::lower_bound(times, middle, {}, [](const auto& each) { return each.second.end_ns; });
    return next != times.end() && next->second.start_ns <= middle ? next : times.end();
  };

  std::map<const Operation*, TimeSeries> series;
  if (!sampler->decode() || times.empty()) throw Error("the timer's samples or the trace were incomplete");
  const auto has_owner = [&](const PmSample& sample) { return owner_of(sample) != times.end(); };
  for (const PmSample& sample : sampler->evaluate(has_owner)) {
    const auto& [operation, timing] = *owner_of(sample);
    const std::uint64_t since_start = std::max(sample.start_ns, timing.start_ns) - timing.start_ns;
    for (std::size_t index = 0; index < config.metrics.size(); ++index) {
      series[operation][config.metrics[index]].push_back({since_start, sample.values[index]});
    }
  }
  for (const Operation* operation : slice.operations) {
    if (!operation->row) continue;
    TimeSeries& own = series[operation];
    for (auto& [metric, points] : own) points = thinned(points);
    if (own.empty()) {
      env.sink.emit(record::Missed{*operation->row, record::Data::kTimeSeries, because(ReasonCode::kBetweenSamples)});
    } else {
      env.sink.emit(record::Series{operation->row, slice.device.ordinal(), std::move(own)});
    }
  }
}

void count_instructions(const ModeEnvironment& env, const Slice& slice, const std::string& chip) {
  Device& device = slice.device;
  std::unique_ptr<InstructionCounter> counter;
  run_slice(
      env.watchdog, slice, [&] { counter = env.instruments.instruction_counter(device, chip); },
      [&](const Operation& operation, const KernelWork& kernel) {
        device.issue(operation.work, 0);
        device.wait(0, Watchdog::kNoLimit);
        device.synchronize_context();
        auto by_module = counter->take_counts();
        const auto cubin = env.cubins.of_kernel(device, *kernel.function);
        if (!operation.row || !cubin) return;
        CountsByInstruction& counts = by_module[static_cast<std::uint32_t>(cubin->id)];
        if (counts.empty()) {
          env.sink.emit(
              record::Missed{*operation.row, record::Data::kSource, because(ReasonCode::kNoInstructionCounts)});
          return;
        }
        env.cubins.spool(cubin->id);
        env.sink.emit(record::Counted{*operation.row, cubin->id, std::move(counts)});
      });
}

}  // namespace warpscope
