#include "engine/replay/replayer.h"

#include <algorithm>
#include <utility>

#include "engine/core/retry.h"

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestRestore = 10min;

bool prints(const Window& window) {
  return std::ranges::any_of(window.operations, [](const Operation& operation) {
    return operation.kernel() != nullptr && operation.kernel()->function->prints;
  });
}

bool is_lost(Device& device) noexcept {
  try {
    device.wait_idle(0ms);
    return false;
  } catch (const Error&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

bool Replayer::fills_a_slice(const Window& window) const {
  if (window.selected < Slice::kMostKernels) return false;
  try {
    return window.selected >= measurer_.slices().most_kernels(*window.device);
  } catch (const Error&) {
    return true;  // The replay meets the same failure, and gives it to the rows.
  }
}

// The program must never run on with rewound memory. Either this succeeds, or the context is lost and the program's
// next call fails too, or the program is ended.
void Replayer::restore(Window& window, const Snapshot& state) {
  Device& device = *window.device;
  const Watchdog::Watch watch(env_.watchdog, "the work left by a failed replay", kLongestRestore);
  try {
    with_retries([&] {
      device.wait_idle(Watchdog::kNoLimit);
      window.store->restore(state);
    });
  } catch (...) {
    const std::string failure = current_failure().text;
    if (!is_lost(device)) env_.watchdog.end_program("its memory could not be put back after a replay: " + failure);
    env_.rows.explain(
        {ReasonCode::kContextLost, "a replay lost the context (" + failure +
                                       "), so the program cannot go on; --replay-mode application does not replay"});
  }
}

Reason Replayer::replay_and_restore(Window& window, const std::function<void()>& replay) {
  Device& device = *window.device;
  std::unique_ptr<Guard> muted;
  std::optional<Snapshot> end;
  // Nothing that can throw may stand between a failure and the restore, so the failure is only kept here.
  std::exception_ptr failure;
  env_.watchdog.guard(&device);
  try {
    env_.counters.metrics_of(device);
    env_.counters.take_turn(device);
    if (prints(window)) muted = device.mute_printf();
    end = take_snapshot(*window.store, device, env_.memory);
    replay();
  } catch (...) {
    failure = std::current_exception();
  }
  if (end) {
    // A pass that was cut short would hold the kernels that do the restoring.
    if (failure) env_.counters.disable_profiler();
    restore(window, *end);
    window.store->keep(std::move(*end));
  }
  env_.watchdog.guard(nullptr);

  try {
    if (failure) std::rethrow_exception(failure);
    return {};
  } catch (...) {
    return env_.rows.explain(current_failure());
  }
}

std::vector<std::string> Replayer::replay_launches(Window& window) {
  // Evicting takes a page of memory, which --cache-control none must not need. The restore leaves a cold enough cache.
  constexpr std::uint64_t kRoomToEvict = 8 * kMiB;
  if (!env_.plan.evict_cache && window.device->spare_bytes(Tier::kDevice) < kRoomToEvict) {
    for (Operation& operation : window.operations) operation.lacks_predecessors = false;
  }
  Rehearsal rehearsal(*window.device, env_.watchdog, window.operations, env_.idle.grace());
  std::set<const Operation*> settled;
  const Reason failure = replay_and_restore(window, [&] { measurer_.measure_launches(window, rehearsal, settled); });
  std::vector<std::string> waiting = measurer_.report_waiting(rehearsal, settled);
  for (const Operation& operation : window.operations) {
    if (!settled.contains(&operation)) env_.rows.miss(std::span(&operation, 1), failure);
  }
  return waiting;
}

void Replayer::replay_range(Window& window, LaunchId row) {
  Reason refusal;
  const Reason failure = replay_and_restore(window, [&] { refusal = measurer_.measure_range(window, row); });
  if (failure || refusal) env_.sink.emit(record::Missed{row, record::Data::kCounters, failure ? failure : refusal});
}

}  // namespace warpscope
