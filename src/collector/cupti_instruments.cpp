#include "collector/cupti_instruments.h"

#include <algorithm>
#include <utility>

namespace warpscope::collector {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestWaitForTurn = 120s;

// Evicting by copy leaves 2 MiB dirty. Those are written back only by a kernel that runs long enough to push them out.
bool needs_exact_eviction(const nvidia::CounterConfig& config, const Operation& operation) {
  constexpr std::uint64_t kTooShortToEvictNs = 5000;
  return operation.duration_ns() > kTooShortToEvictNs &&
         std::ranges::any_of(config.metrics, [](const std::string& name) {
           return name.starts_with("dram__") && (name.find("write") != std::string::npos || name == "dram__bytes.sum");
         });
}

// An eviction adds a third to the cost of measuring a short kernel.
bool depends_on_cache(const nvidia::CounterConfig& config) {
  return !std::ranges::all_of(config.metrics, [](const std::string& name) {
    return name.find("inst_executed") != std::string::npos && name.ends_with(".sum");
  });
}

// Stops with an error if CUPTI wants more passes than it announced, so that a fault of its own cannot hang the program.
void repeat_until_done(nvidia::RangeProfiler& profiler, const nvidia::CounterConfig& config,
                       const std::function<void()>& next_pass) {
  for (std::size_t done = 1; !profiler.stop(); ++done) {
    if (done > 2 * config.passes + 2) throw Error("CUPTI keeps asking for more passes");
    next_pass();
  }
}

}  // namespace

void CuptiInstruments::take_turn(Device& device) {
  desk_.metrics_of(real(device));
  desk_.take_turn(real(device), kLongestWaitForTurn);
}

bool CuptiInstruments::is_shared(const Device& device) {
  return desk_.is_shared(dynamic_cast<const nvidia::CudaDevice&>(device));
}

const Bytes& CuptiInstruments::run_passes(const Slice& slice, const nvidia::RangeSetup& setup,
                                          const IssueKernel& launch, record::Progress progress) {
  nvidia::RangeProfiler* profiler = nullptr;
  const auto start = [&] {
    if (profiler != nullptr) return profiler->start();
    profiler =
        &desk_.start_first_pass(real(slice.device), [&](nvidia::RangeProfiler& fresh) { fresh.configure(setup); });
  };
  const auto pass = [&] {
    session_.sink.emit(progress);
    ++progress.pass;
    run_slice(session_, slice, start, launch);
  };
  try {
    pass();
    repeat_until_done(*profiler, *setup.config, pass);
    return profiler->decode(setup.capacity);
  } catch (const Error&) {
    desk_.disable_profiler();
    throw;
  }
}

CuptiInstruments::Evaluation CuptiInstruments::count(const Slice& slice, const nvidia::CounterConfig& config,
                                                     const record::Progress& progress) {
  nvidia::CudaDevice& device = real(slice.device);
  const bool evicts = session_.plan.evict_cache && depends_on_cache(config);
  std::vector<std::size_t> selected_ranges;
  std::size_t ranges = 0;
  std::set<const Operation*> swept;
  for (const Operation* operation : slice.operations) {
    if (operation->kernel() == nullptr) continue;
    if (evicts && operation->row && needs_exact_eviction(config, *operation)) swept.insert(operation);
    if (operation->row) selected_ranges.push_back(ranges + swept.size());
    ++ranges;
  }
  ranges += swept.size();

  const IssueKernel launch = [&](const Operation& operation, const KernelWork&) {
    if (evicts && operation.row) device.evict_cache(swept.contains(&operation));
    device.issue(operation.work, 0);
  };
  const auto count_into = [&](const nvidia::CompactLayout* layout) {
    return &run_passes(slice, {&config, nvidia::RangeStyle::kEachKernel, ranges, layout}, launch, progress);
  };
  nvidia::CompactLayout& compact = layouts_.try_emplace(&config, config).first->second;
  const Bytes* data = compact.is_usable() ? count_into(&compact) : nullptr;
  if (data == nullptr || !compact.vet(*data)) data = count_into(nullptr);

  return [&config, data, selected_ranges](std::vector<record::Values>& results) {
    const std::vector<std::vector<double>> values = evaluate_ranges(config, *data, selected_ranges);
    for (std::size_t index = 0; index < results.size(); ++index) {
      std::ranges::copy(values[index], std::back_inserter(results[index].values));
    }
  };
}

// Values come last, since they tell the launcher that a launch is done.
void CuptiInstruments::spool_aside(std::vector<record::Values> results, Evaluation last) {
  desk_.evaluate_aside([&sink = session_.sink, results = std::move(results), last = std::move(last)]() mutable {
    try {
      if (last) last(results);
      for (const record::Values& result : results) sink.emit(result);
    } catch (const std::exception& error) {
      sink.emit(record::Notice{true, error.what()});
      for (const record::Values& result : results) {
        sink.emit(record::Missed{result.id, record::Data::kCounters, error.what()});
      }
    }
  });
}

// A failure costs only this kind of data.
void CuptiInstruments::collect_beside(const Slice& slice, record::Data data, const std::function<void()>& pass) {
  desk_.disable_profiler();
  try {
    pass();
  } catch (const Error& error) {
    if (error.is_permanent()) throw;
    const std::string reason = session_.journal.explain(error);
    session_.journal.stop_tracing();
    slice.device.wait_idle(kLongestWaitForTurn);
    for (const Operation* operation : slice.operations) {
      if (operation->row) session_.sink.emit(record::Missed{*operation->row, data, reason});
    }
  }
}

void CuptiInstruments::measure(const Slice& slice) {
  nvidia::CudaDevice& device = real(slice.device);
  const nvidia::ContextScope scope(device.handle());
  const DeviceMetrics& metrics = desk_.metrics_of(device);
  const MetricRequest& request = session_.plan.metrics;
  device.prepare_for_passes(session_.plan.evict_cache);

  const std::uint32_t passes = metrics.passes + (request.pc_samples ? 1 : 0) + (request.instruction_counts ? 1 : 0) +
                               (request.timed.empty() ? 0 : 1);
  std::vector<record::Values> results;
  for (const Operation* operation : slice.operations) {
    if (operation->row) results.push_back({*operation->row, {}, passes});
  }
  record::Progress progress{0, passes, results.size()};
  if (metrics.passes > 1) repeat_for_spread(session_, slice);

  Evaluation pending;
  const auto evaluate_pending = [&] {
    if (pending) std::exchange(pending, nullptr)(results);
  };
  for (const nvidia::CounterConfig& group : metrics.groups) {
    evaluate_pending();
    pending = count(slice, group, progress);
    progress.pass += static_cast<std::uint32_t>(group.passes);
  }

  const auto beside = [&](bool wanted, record::Data data, const std::function<void()>& pass) {
    if (!wanted) return;
    evaluate_pending();
    session_.sink.emit(progress);
    ++progress.pass;
    collect_beside(slice, data, pass);
  };
  beside(!request.timed.empty(), record::Data::kTimeSeries, [&] { sample_on_timer(session_, slice, metrics.chip); });
  beside(request.pc_samples, record::Data::kSource, [&] { pc_sampling_.run(session_, slice); });
  beside(request.instruction_counts, record::Data::kSource, [&] { count_instructions(session_, slice, metrics.chip); });

  spool_aside(std::move(results), std::move(pending));
  desk_.note_use();
}

void CuptiInstruments::measure_range(Device& target, LaunchId row, const std::function<void()>& rewind,
                                     const std::function<void()>& run) {
  nvidia::CudaDevice& device = real(target);
  const nvidia::ContextScope scope(device.handle());
  const DeviceMetrics& metrics = desk_.metrics_of(device);
  device.prepare_for_passes(session_.plan.evict_cache);
  const auto prepare = [&] {
    rewind();
    if (session_.plan.evict_cache) device.evict_cache(true);
    device.wait(0, kLongestWaitForTurn);
  };

  record::Values result{row, {}, metrics.passes};
  try {
    for (const nvidia::CounterConfig& group : metrics.groups) {
      prepare();
      nvidia::RangeProfiler& profiler = desk_.start_first_pass(device, [&](nvidia::RangeProfiler& fresh) {
        fresh.configure({&group, nvidia::RangeStyle::kOneRange, 1});
      });
      run();
      repeat_until_done(profiler, group, [&] {
        prepare();
        profiler.start();
        run();
      });
      const std::size_t only_range = 0;
      std::ranges::copy(evaluate_ranges(group, profiler.decode(1), std::span(&only_range, 1)).front(),
                        std::back_inserter(result.values));
    }
  } catch (const Error&) {
    desk_.disable_profiler();
    throw;
  }
  session_.sink.emit(result);
  desk_.note_use();
}

}  // namespace warpscope::collector
