#include "collector/passes.h"

#include <algorithm>

#include "collector/counter_desk.h"
#include "model/names.h"
#include "nvidia/cupti/activity_tracer.h"
#include "nvidia/cupti/instruction_counter.h"
#include "nvidia/cupti/pm_sampler.h"

namespace warpscope::collector {
namespace {

using namespace std::chrono_literals;

constexpr Duration kUntilTheWatchdog = 24h;

// Runs the slice with the trace on, and returns when each of its kernels ran. Empty if the trace is incomplete.
std::vector<std::pair<const Operation*, Timing>> run_traced(Session& session, const Slice& slice,
                                                            const std::function<void()>& before_first,
                                                            const std::function<void()>& after_last) {
  nvidia::ActivityTracer& tracer = nvidia::ActivityTracer::instance();
  std::vector<std::pair<const Operation*, Timing>> times;
  run_slice(
      session, slice,
      [&] {
        tracer.set_enabled(true);
        before_first();
      },
      [&](const Operation& operation, const KernelWork&) {
        if (operation.row && session.plan.evict_cache) real(slice.device).evict_cache(false);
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

void run_slice(Session& session, const Slice& slice, const std::function<void()>& before_first,
               const IssueKernel& launch) {
  const Operation* longest = *std::ranges::max_element(slice.operations, {}, &Operation::duration_ns);
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns();
  const std::string suspect =
      longest->kernel() != nullptr ? KernelNames(longest->kernel()->function->name).templated : "a copy";

  slice.rewind();
  before_first();
  // Counting instructions makes kernels hundreds of times slower.
  const Watchdog::Watch watch(session.workshop().watchdog, suspect + ", or a kernel replayed with it,",
                              120s + Duration(2000 * total_ns));
  for (const Operation* operation : slice.operations) {
    const KernelWork* kernel = operation->kernel();
    kernel != nullptr ? launch(*operation, *kernel) : slice.device.issue(operation->work, 0);
  }
  slice.device.wait(0, kUntilTheWatchdog);
}

void repeat_for_spread(Session& session, const Slice& slice) {
  // In a long slice kernels recur, and their launches give a spread.
  constexpr std::size_t kLongSlice = 128;
  constexpr int kRepeats = 3;
  if (slice.operations.size() > kLongSlice) return;
  std::map<LaunchId, std::vector<std::uint64_t>> durations;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (const auto& [operation, timing] : run_traced(
             session, slice, [] {}, [] {})) {
      if (operation->row) durations[*operation->row].push_back(timing.duration_ns());
    }
  }
  for (auto& [row, each] : durations) session.sink.emit(record::Repeated{row, std::move(each)});
}

void sample_on_timer(Session& session, const Slice& slice, const std::string& chip) {
  constexpr std::uint64_t kShortestIntervalNs = 2000;
  constexpr std::uint64_t kEvictionNs = 70'000;
  constexpr std::uint64_t kSamplesPerSlice = 2000;
  std::uint64_t total_ns = 0;
  for (const Operation* operation : slice.operations) total_ns += operation->duration_ns() + kEvictionNs;
  const nvidia::CounterConfig config = nvidia::configure_timed(chip, session.plan.metrics.timed);
  nvidia::PmSampler sampler(real(slice.device).info(), config);
  sampler.set_up(std::max(kShortestIntervalNs, total_ns / kSamplesPerSlice), 64 * kMiB);

  auto times = run_traced(
      session, slice, [&] { sampler.start(); }, [&] { sampler.stop(); });
  std::erase_if(times, [](const auto& each) { return !each.first->row; });
  // A sample belongs to the kernel that its middle falls in.
  const auto owner_of = [&](const nvidia::PmSample& sample) {
    const std::uint64_t middle = sample.start_ns + (sample.end_ns - sample.start_ns) / 2;
    const auto next = std::ranges::lower_bound(times, middle, {}, [](const auto& each) { return each.second.end_ns; });
    return next != times.end() && next->second.start_ns <= middle ? next : times.end();
  };

  std::map<const Operation*, TimeSeries> series;
  if (!sampler.decode() || times.empty()) throw Error("the timer's samples or the trace were incomplete");
  const auto has_owner = [&](const nvidia::PmSample& sample) { return owner_of(sample) != times.end(); };
  for (const nvidia::PmSample& sample : sampler.evaluate(has_owner)) {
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
    own.empty() ? session.sink.emit(record::Missed{*operation->row, record::Data::kTimeSeries,
                                                   "it ran between two samples of the timer"})
                : session.sink.emit(record::Series{operation->row, slice.device.ordinal(), std::move(own)});
  }
}

void count_instructions(Session& session, const Slice& slice, const std::string& chip) {
  nvidia::CudaDevice& device = real(slice.device);
  std::optional<nvidia::InstructionCounter> counter;
  run_slice(
      session, slice, [&] { counter.emplace(device.handle(), device.ordinal(), chip); },
      [&](const Operation& operation, const KernelWork& kernel) {
        device.issue(operation.work, 0);
        device.wait(0, kUntilTheWatchdog);
        nvidia::check(nvidia::driver().cuCtxSynchronize(), "count instructions");
        auto by_module = counter->take_counts();
        const auto cubin = session.cubins.of_module(device.context(), kernel.function->module, kernel.function->name);
        if (!operation.row || !cubin) return;
        CountsByInstruction& counts = by_module[static_cast<std::uint32_t>(cubin->id)];
        if (counts.empty()) {
          return session.sink.emit(
              record::Missed{*operation.row, record::Data::kSource, "CUPTI gave no instruction counts for it"});
        }
        session.cubins.spool(cubin->id);
        session.sink.emit(record::Counted{*operation.row, cubin->id, std::move(counts)});
      });
}

}  // namespace warpscope::collector
