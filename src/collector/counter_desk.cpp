#include "collector/counter_desk.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "nvidia/cupti/metric_selection.h"

namespace warpscope::collector {

using namespace std::chrono_literals;

std::vector<double> DeviceMetrics::widen(std::size_t group, const std::vector<double>& values) const {
  std::vector<double> table;
  for (std::size_t earlier = 0; earlier < group; ++earlier)
    table.resize(table.size() + groups[earlier].metrics.size(), NAN);
  table.insert(table.end(), values.begin(), values.end());
  table.resize(metric_count, NAN);
  return table;
}

void CounterDesk::note_use() {
  if (uses_to_note_ == 0) return;
  --uses_to_note_;
  after_first_use_();
}

std::string CounterDesk::chip_of(const nvidia::CudaDevice& device) {
  if (const auto known = chips_.find(device.ordinal()); known != chips_.end()) return known->second;
  DeviceInfo info = device.info();
  info.chip = nvidia::chip_of(device.ordinal());
  session_.sink.emit(info);
  return chips_[device.ordinal()] = info.chip;
}

const DeviceMetrics& CounterDesk::metrics_of(const nvidia::CudaDevice& device) {
  if (const auto known = metrics_.find(device.ordinal()); known != metrics_.end()) return known->second;
  const nvidia::MetricCatalog catalog(chip_of(device));
  const nvidia::MetricSelection selection = select_metrics(catalog, session_.plan.metrics);
  for (const std::string& entry : selection.lacking) {
    session_.sink.emit(record::Notice{false, catalog.chip() + " has no metric " + entry +
                                                 ", so it is n/a. The nearest is " + nearest_metric(catalog, entry)});
  }

  DeviceMetrics metrics{catalog.chip(), configure_groups(catalog, selection.metrics), selection.metrics.size()};
  record::MetricTable table{device.ordinal()};
  for (const nvidia::CounterConfig& group : metrics.groups) {
    metrics.passes += static_cast<std::uint32_t>(group.passes);
    for (const std::string& name : group.metrics) table.metrics.push_back({name, catalog.unit(name)});
  }
  table.passes = metrics.passes;
  table.expansions = selection.expansions;
  session_.sink.emit(table);
  note_use();
  return metrics_[device.ordinal()] = std::move(metrics);
}

bool CounterDesk::is_shared(const nvidia::CudaDevice& device) const {
  const std::string prefix = "gpu-" + device.info().uuid + ".";
  std::error_code ignored;
  const std::filesystem::directory_iterator entries(session_.folder.path(), ignored);
  return std::any_of(begin(entries), end(entries), [&](const auto& entry) {
    const std::string name = entry.path().filename();
    return name.starts_with(prefix) && name != prefix + session_.name;
  });
}

void CounterDesk::take_turn(const nvidia::CudaDevice& device, Duration limit) {
  if (turn_ && turn_uuid_ == device.info().uuid) return;
  release();
  const std::filesystem::path path = session_.folder.path() / ("turn-" + device.info().uuid);
  FileDescriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw Error("cannot write " + path.string() + ": " + system_reason());
  for (const auto deadline = Clock::now() + limit; flock(file.get(), LOCK_EX | LOCK_NB) != 0;) {
    if (Clock::now() > deadline) {
      throw Error("another process of this run kept the GPU's counters. Profile one with --target-processes-filter");
    }
    std::this_thread::sleep_for(500us);
  }
  turn_ = std::move(file);
  turn_uuid_ = device.info().uuid;
}

void CounterDesk::evaluate_aside(std::function<void()> evaluate) {
  evaluation_ = start_quiet_thread([evaluate = std::move(evaluate)](const std::stop_token&) { evaluate(); });
}

void CounterDesk::disable_profiler() noexcept {
  await_evaluation();
  profiler_.reset();
}

void CounterDesk::release() noexcept {
  disable_profiler();
  if (turn_) flock(turn_.get(), LOCK_UN);  // Closing is not enough if a forked child has the descriptor.
  turn_ = FileDescriptor();
}

nvidia::RangeProfiler& CounterDesk::start_first_pass(nvidia::CudaDevice& device,
                                                     const std::function<void(nvidia::RangeProfiler&)>& configure) {
  await_evaluation();
  // A tool that had the counters for the whole of one wait, such as DCGM, gets no second one.
  const auto deadline = Clock::now() + (found_busy_ ? 0s : 8s);
  for (;;) {
    try {
      if (profiler_ && profiler_->context() != device.handle()) profiler_.reset();
      if (!profiler_) profiler_ = std::make_unique<nvidia::RangeProfiler>(device.handle());
      configure(*profiler_);
      profiler_->start();
      found_busy_ = false;
      return *profiler_;
    } catch (const nvidia::CuptiError& error) {
      profiler_.reset();
      found_busy_ = error.is_busy();
      if (!found_busy_ || Clock::now() > deadline) throw;
      std::this_thread::sleep_for(50ms);
    }
  }
}

}  // namespace warpscope::collector
