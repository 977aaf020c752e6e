#include "engine/replay/passes.h"

#include <algorithm>

namespace warpscope {
namespace {

using TracedKernels = std::vector<std::pair<const Operation*, Timing>>;

// Runs the slice with the trace on, and returns when each of its kernels ran. Empty if the trace is incomplete.
TracedKernels run_traced(const ModeEnvironment& env, const Slice& slice, const std::function<void()>& before_first,
                         const std::function<void()>& after_last) {
  Tracer& tracer = env.tracer;
  TracedKernels times;
  run_slice(
      env.watchdog, slice,
      [&] {
        tracer.set_enabled(true);
        before_first();
      },
      [&](const Operation& operation, const KernelWork&) {
        if (starts_cold(env.plan, operation)) slice.device.evict_cache(false);
        slice.device.issue(operation.work, 0);
        times.emplace_back(&operation, Timing{});
      });
  after_last();
  std::vector<TraceRecord> records = tracer.drain(true);
  tracer.set_enabled(false);
  // Kernels that a kernel launches have no call of their own.
  std::erase_if(records,
                [](const TraceRecord& each) { return each.kind != EventKind::kKernel || each.correlation == 0; });
  // They ran in one stream. Calls that are made within a callback can all have the correlation of that callback's call.
  std::ranges::sort(records, {}, [](const TraceRecord& record) { return record.timing.start_ns; });
  if (records.size() != times.size()) return {};
  for (std::size_t index = 0; index < records.size(); ++index) times[index].second = records[index].timing;
  return times;
}

// Averages neighbours, so that a long kernel's series is no longer than a chart can show.
std::vector<TimedValue> averaged(const std::vector<TimedValue>& series) {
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
  // Among many launches kernels recur, and give a spread themselves. Work that takes seconds is not worth repeating.
  constexpr std::ptrdiff_t kManyLaunches = 128;
  constexpr Duration kLongestRepeated = std::chrono::seconds(1);
  constexpr int kRepeats = 3;
  Duration work{};
  for (const Operation* operation : slice.operations) work += Duration(operation->duration_ns());
  const auto is_selected = [](const Operation* operation) { return operation->row.has_value(); };
  if (work > kLongestRepeated || std::ranges::count_if(slice.operations, is_selected) > kManyLaunches) return;
  std::map<LaunchId, std::vector<std::uint64_t>> durations;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (const auto& [operation, timing] : run_traced(
             env, slice, [] {}, [] {})) {
      if (operation->row) durations[*operation->row].push_back(timing.duration_ns());
    }
  }
  for (auto& [row, each] : durations) env.sink.emit(record::Repeated{row, std::move(each)});
}

std::vector<std::uint64_t> time_last_launch(const ModeEnvironment& env, const Slice& slice) {
  constexpr std::size_t kFewestRuns = 3;
  constexpr std::size_t kMostRuns = 9;
  const Clock::time_point enough = Clock::now() + std::chrono::milliseconds(200);
  std::vector<std::uint64_t> durations;
  while (durations.size() < kFewestRuns || (durations.size() < kMostRuns && Clock::now() < enough)) {
    const TracedKernels times = run_traced(
        env, slice, [] {}, [] {});
    if (times.empty()) throw Error("the trace of the launch was incomplete");
    durations.push_back(times.back().second.duration_ns());
  }
  std::ranges::sort(durations);
  return durations;
}

void sample_on_timer(const ModeEnvironment& env, const Slice& slice, const std::string& chip) {
  constexpr std::uint64_t kShortestIntervalNs = 2000;
  constexpr std::uint64_t kEvictionNs = 70'000;
  constexpr std::uint64_t kSamplesPerSlice = 2000;
  constexpr std::uint64_t kBufferBytes = 128 * kMiB;
  constexpr std::uint64_t kSeveralIntervals = 4;
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns() + kEvictionNs;
  const std::uint64_t interval_ns = std::max(kShortestIntervalNs, total_ns / kSamplesPerSlice);

  const CounterConfig config = env.instruments.schedule_on_timer(chip, env.plan.metrics.timed).groups.at(0);
  const std::unique_ptr<PmSampler> sampler = env.instruments.pm_sampler(slice.device, config);
  sampler->set_up(interval_ns, kBufferBytes);
  TracedKernels times = run_traced(
      env, slice, [&] { sampler->start(); }, [&] { sampler->stop(); });
  std::erase_if(times, [](const auto& each) { return !each.first->row; });
  if (!sampler->decode() || times.empty()) throw Error("the timer's samples or the trace were incomplete");

  // A sample belongs to the kernel that its middle falls in.
  const auto owner_of = [&](const PmSample& sample) {
    const std::uint64_t middle = sample.start_ns + (sample.end_ns - sample.start_ns) / 2;
    const auto next = std::ranges::lower_bound(times, middle, {}, [](const auto& each) { return each.second.end_ns; });
    return next != times.end() && next->second.start_ns <= middle ? next : times.end();
  };
  std::map<const Operation*, TimeSeries> series;
  const auto has_owner = [&](const PmSample& sample) { return owner_of(sample) != times.end(); };
  for (const PmSample& sample : sampler->evaluate(has_owner)) {
    const auto& [operation, timing] = *owner_of(sample);
    const std::uint64_t since_start = std::max(sample.start_ns, timing.start_ns) - timing.start_ns;
    for (std::size_t index = 0; index < config.metrics.size(); ++index)
      series[operation][config.metrics[index]].push_back({since_start, sample.values[index]});
  }

  for (const auto& [operation, timing] : times) {
    const LaunchId row = operation->row.value_or(0);
    TimeSeries& own = series[operation];
    for (auto& [metric, points] : own) points = averaged(points);
    if (own.empty()) {
      const bool is_short = timing.duration_ns() < kSeveralIntervals * interval_ns;
      env.sink.emit(record::Missed{row, record::Data::kTimeSeries,
                                   because(is_short ? ReasonCode::kBetweenSamples : ReasonCode::kSamplesLost)});
    } else {
      env.sink.emit(record::Series{row, slice.device.ordinal(), std::move(own)});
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
