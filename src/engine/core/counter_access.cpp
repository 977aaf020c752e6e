#include "engine/core/counter_access.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/threads.h"

namespace warpscope {

namespace {

using namespace std::chrono_literals;

// CUPTI loads its libraries over its first few uses.
constexpr int kUsesThatMayLoadLibraries = 3;
constexpr Duration kBetweenTriesForTurn = 500us;
constexpr Duration kLongestWaitForOtherTool = 8s;
constexpr Duration kBetweenTriesForCounters = 50ms;

// Each process that uses a GPU leaves a file whose name begins with this.
std::string user_prefix(const DeviceInfo& gpu) { return "gpu-" + gpu.uuid + "."; }

// The same for each that launches collectives. The file's size is their count, since a size changes in one step.
std::string collectives_prefix(const DeviceInfo& gpu, std::uint32_t run) {
  return fmt::format("collectives-{}-{}.", gpu.uuid, run);
}

}  // namespace

std::vector<double> DeviceMetrics::widen(std::size_t group, const std::vector<double>& values) const {
  std::vector<double> table;
  for (std::size_t earlier = 0; earlier < group; ++earlier)
    table.resize(table.size() + groups[earlier].metrics.size(), NAN);
  table.insert(table.end(), values.begin(), values.end());
  table.resize(metric_count, NAN);
  return table;
}

void CounterAccess::note_use() {
  if (uses_noted_ == kUsesThatMayLoadLibraries) return;
  ++uses_noted_;
  after_using_cupti_();
}

void CounterAccess::announce(const DeviceInfo& gpu) {
  sink_.emit(gpu);
  write_file(rendezvous_.folder / (user_prefix(gpu) + rendezvous_.process_name), "");
}

std::string CounterAccess::chip_of(const Device& device) {
  if (const auto known = chips_.find(device.ordinal()); known != chips_.end()) return known->second;
  DeviceInfo info = device.info();
  info.chip = instruments_.chip_of(device);
  sink_.emit(info);
  return chips_[device.ordinal()] = info.chip;
}

const DeviceMetrics& CounterAccess::metrics_of(const Device& device) {
  if (const auto known = metrics_.find(device.ordinal()); known != metrics_.end()) return known->second;

  const std::string chip = chip_of(device);
  CounterSchedule schedule = instruments_.schedule(chip, request_);
  for (const auto& [entry, nearest] : schedule.lacking) {
    sink_.emit(record::Notice{
        false, fmt::format("{} has no metric {}, so it is n/a. The nearest is {}", chip, entry, nearest)});
  }
  DeviceMetrics metrics{chip, std::move(schedule.groups), schedule.metrics.size()};
  for (const CounterConfig& group : metrics.groups) metrics.passes += static_cast<std::uint32_t>(group.passes);
  sink_.emit(record::MetricTable{device.ordinal(), std::move(schedule.metrics), metrics.passes,
                                 std::move(schedule.expansions)});
  note_use();
  return metrics_[device.ordinal()] = std::move(metrics);
}

bool CounterAccess::is_shared(const Device& device) const {
  const std::string prefix = user_prefix(device.info());
  std::error_code ignored;
  const std::filesystem::directory_iterator entries(rendezvous_.folder, ignored);
  return std::any_of(begin(entries), end(entries), [&](const auto& entry) {
    const std::string name = entry.path().filename();
    return name.starts_with(prefix) && name != prefix + rendezvous_.process_name;
  });
}

Reason CounterAccess::with_likely_holder(const Device& device, const Reason& failure) const {
  const bool is_peer = failure.code == ReasonCode::kCountersHeldByTool && is_shared(device);
  return is_peer ? because(ReasonCode::kCountersHeldByPeer) : failure;
}

void CounterAccess::take_turn(const Device& device, Duration limit) {
  if (turn_ && turn_uuid_ == device.info().uuid) return;
  release();
  const std::filesystem::path path = rendezvous_.folder / ("turn-" + device.info().uuid);
  FileDescriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw Error("cannot write " + path.string() + ": " + system_reason());
  for (const auto deadline = Clock::now() + limit; flock(file.get(), LOCK_EX | LOCK_NB) != 0;) {
    if (Clock::now() > deadline) {
      throw MeasurementError(because(ReasonCode::kCountersHeldByPeer));
    }
    std::this_thread::sleep_for(kBetweenTriesForTurn);
  }
  turn_ = std::move(file);
  turn_uuid_ = device.info().uuid;
}

void CounterAccess::reach_collective(const Device& device, std::uint32_t run, std::uint64_t count) const {
  const std::filesystem::path path =
      rendezvous_.folder / (collectives_prefix(device.info(), run) + rendezvous_.process_name);
  if (!exists(path)) write_file(path, "");
  resize_file(path, count);
}

bool CounterAccess::await_peers(const Device& device, std::uint32_t run, std::uint64_t count, Duration limit) const {
  const std::string prefix = collectives_prefix(device.info(), run);
  const auto is_behind = [&](const std::filesystem::directory_entry& entry) {
    return entry.path().filename().string().starts_with(prefix) && entry.file_size() < count;
  };
  const Clock::time_point deadline = Clock::now() + limit;
  while (std::ranges::any_of(std::filesystem::directory_iterator(rendezvous_.folder), is_behind)) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(kBetweenTriesForTurn);
  }
  return true;
}

void CounterAccess::set_timing(bool is_timing) noexcept {
  if (is_timing) {
    const FileDescriptor file(open(timing_file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  } else {
    unlink(timing_file_.c_str());
  }
}

bool CounterAccess::is_a_peer_timing() const {
  std::error_code ignored;
  const std::filesystem::directory_iterator entries(rendezvous_.folder, ignored);
  return std::any_of(begin(entries), end(entries),
                     [](const auto& entry) { return entry.path().filename().string().starts_with("timing."); });
}

void CounterAccess::evaluate_aside(std::function<void()> evaluate) {
  evaluation_ = start_quiet_thread([evaluate = std::move(evaluate)](const std::stop_token&) { evaluate(); });
}

void CounterAccess::disable_profiler() noexcept {
  await_evaluation();
  profiler_.reset();
}

void CounterAccess::release() noexcept {
  disable_profiler();
  if (turn_) flock(turn_.get(), LOCK_UN);  // Closing is not enough if a forked child has the descriptor.
  turn_ = FileDescriptor();
}

void CounterAccess::when_free(const std::function<void()>& take) {
  // A tool that had the counters for the whole of one wait, such as DCGM, gets no second one.
  const auto deadline = Clock::now() + (found_busy_ ? 0s : kLongestWaitForOtherTool);
  for (;;) {
    try {
      take();
      found_busy_ = false;
      return;
    } catch (const MeasurementError& error) {
      profiler_.reset();
      found_busy_ = error.code() == ReasonCode::kCountersHeldByTool;
      if (!found_busy_ || Clock::now() > deadline) throw;
      std::this_thread::sleep_for(kBetweenTriesForCounters);
    }
  }
}

RangeProfiler& CounterAccess::start_first_pass(const Device& device,
                                               const std::function<void(RangeProfiler&)>& configure) {
  await_evaluation();
  when_free([&] {
    if (std::exchange(profiled_context_, device.context()) != device.context()) profiler_.reset();
    if (!profiler_) profiler_ = instruments_.range_profiler(device);
    configure(*profiler_);
    profiler_->start();
  });
  return *profiler_;
}

}  // namespace warpscope
