#include "engine/replay/replayer.h"

#include <algorithm>
#include <utility>

#include "engine/core/retry.h"
#include "engine/replay/rehearsal.h"

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestRestore = 10min;

// The watchdog allows a range this long, plus this many times its duration in the program.
constexpr Duration kLeastRangeAllowance = 30s;
constexpr int kSlowestRange = 1000;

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

// Rehearses from where the last slice ended, as far as one set of passes should go. Unselected kernels stay in it for
// as long as they cost less than another set would.
std::vector<const Operation*> rehearse_slice(Rehearsal& rehearsal, Duration cost_of_unselected,
                                             std::size_t most_kernels) {
  std::vector<const Operation*> slice;
  std::size_t selected = 0;
  Duration all_unselected{};
  Duration unselected_run{};
  while (rehearsal.has_selected_left()) {
    const Operation& next = rehearsal.next();
    if (unselected_run > Slice::kCostOfPass && (selected > 0 || next.row)) break;
    // A counted kernel takes about a millisecond.
    if (selected > 0 && selected + all_unselected / 1ms >= most_kernels) break;
    if (!rehearsal.run_next()) break;
    slice.push_back(&next);
    if (next.row) {
      ++selected;
      unselected_run = {};
    } else if (next.kernel() != nullptr) {
      unselected_run += cost_of_unselected + Duration(next.duration_ns());
      all_unselected += cost_of_unselected;
    }
  }
  while (!slice.empty() && !slice.back()->row) slice.pop_back();
  return slice;
}

// Issues the window with each stream on its own lane. What ended before an operation began in the program is waited
// for, which covers every event and host synchronisation without recording them.
void run_concurrently(Device& device, std::span<const Operation> operations) {
  std::map<std::uint32_t, Lane> lanes;           // By the program's stream.
  std::vector<std::vector<std::size_t>> issued;  // By lane.
  for (std::size_t index = 0; index < operations.size(); ++index) {
    const std::optional<Timing>& timing = *operations[index].timing;
    const Lane lane = lanes.try_emplace(timing ? timing->stream : 0, lanes.size()).first->second;
    issued.resize(lanes.size());
    for (Lane other = 0; other < issued.size(); ++other) {
      const auto before = std::find_if(issued[other].rbegin(), issued[other].rend(), [&](std::size_t earlier) {
        const std::optional<Timing>& then = *operations[earlier].timing;
        return !timing || !then || then->end_ns <= timing->start_ns;
      });
      if (other != lane && before != issued[other].rend()) with_retries([&] { device.await(lane, *before); });
    }
    // Giving up halfway could leave a kernel waiting for good.
    with_retries([&] { device.issue(operations[index].work, lane); });
    with_retries([&] { device.mark(lane, index); });
    issued[lane].push_back(index);
  }
  for (Lane lane = 0; lane < issued.size(); ++lane) device.wait(lane, Watchdog::kNoLimit);
}

}  // namespace

bool Replayer::fills_a_slice(const Window& window) const {
  if (window.selected < Slice::kMostKernels) return false;
  try {
    return window.selected >= measurer_.most_kernels(*window.device);
  } catch (const Error&) {
    return true;  // The replay meets the same failure, and gives it to the rows.
  }
}

void Replayer::prepare(Window& window) {
  Device& device = *window.device;
  env_.rows.stop_tracing();
  // The trace is what tells which work a stuck kernel may be waiting for.
  if (env_.tracer.take_dropped() > 0 && env_.idle.may_wait())
    throw MeasurementError(because(ReasonCode::kTraceIncomplete));
  env_.counters.metrics_of(device);
  env_.counters.take_turn(device);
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
    prepare(window);
    // A library may have been loaded since the window opened.
    if (env_.instruments.unseen_call())
      return {ReasonCode::kUnseenCalls,
              "the program loaded code whose calls this CUPTI cannot see; --replay-mode app-range does not replay"};
    if (prints(window)) muted = device.mute_printf();
    end = capture_state(*window.store, device, env_.memory);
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

void Replayer::run_from(Window& window, const Snapshot& start, std::span<const Operation> operations) {
  window.store->restore(start);
  if (operations.empty()) return;
  Slice slice{*window.device, {}, [] {}};
  for (const Operation& operation : operations) slice.operations.push_back(&operation);
  run_plainly(env_.watchdog, slice);
}

void Replayer::measure_after(Window& window, const Snapshot& start, std::span<const Operation> earlier,
                             const std::vector<const Operation*>& operations) {
  const std::size_t outside = earlier.size() - std::min(earlier.size(), Slice::kLeadIn);
  std::vector<Operation> lead_in(earlier.begin() + static_cast<std::ptrdiff_t>(outside), earlier.end());
  Slice slice{*window.device, {}, [&] { run_from(window, start, earlier.first(outside)); }};
  for (Operation& operation : lead_in) {
    operation.row.reset();
    slice.operations.push_back(&operation);
  }
  slice.operations.insert(slice.operations.end(), operations.begin(), operations.end());
  measurer_.measure(slice);
}

std::vector<std::string> Replayer::replay_launches(Window& window) {
  Device& device = *window.device;
  // Evicting takes a page of memory, which --cache-control none must not need. The restore leaves a cold enough cache.
  constexpr std::uint64_t kRoomToEvict = 8 * kMiB;
  if (!env_.plan.evict_cache && device.spare_bytes(Tier::kDevice) < kRoomToEvict) {
    for (Operation& operation : window.operations) operation.lacks_predecessors = false;
  }
  Rehearsal rehearsal(device, env_.watchdog, window.operations, env_.idle.grace());
  std::set<const Operation*> settled;

  const Reason failure = replay_and_restore(window, [&] {
    std::optional<Snapshot> slice_start;
    const Operation* first_after_start = window.operations.data();
    while (rehearsal.has_selected_left()) {
      const Snapshot& start = slice_start ? *slice_start : window.start;
      const std::span<const Operation> earlier(first_after_start, &rehearsal.next());
      const std::size_t entangled_before = rehearsal.entangled().size();
      run_from(window, start, earlier);
      const std::vector<const Operation*> operations =
          rehearse_slice(rehearsal, measurer_.cost_of_unselected(device), measurer_.most_kernels(device));

      // A snapshot spares the next slice these operations, but does not bring back their cache. Kernels that wait for
      // each other cannot be run again one by one.
      const bool starts_anew = env_.plan.evict_cache || rehearsal.entangled().size() > entangled_before;
      std::optional<Snapshot> next_start;
      if (starts_anew && rehearsal.has_selected_left()) next_start = capture_state(*window.store, device, env_.memory);

      if (!operations.empty()) measure_after(window, start, earlier, operations);
      settled.insert(operations.begin(), operations.end());
      if (!next_start) continue;
      slice_start = std::move(next_start);
      first_after_start = &rehearsal.next();
    }
  });

  std::vector<std::string> waiting;
  for (const Operation* operation : rehearsal.entangled()) {
    env_.rows.miss(std::span(operation, 1), because(ReasonCode::kWaitsForPeer));
    if (operation->kernel() != nullptr) waiting.push_back(operation->kernel()->function->name);
    settled.insert(operation);
  }
  for (const Operation& operation : window.operations) {
    if (!settled.contains(&operation)) env_.rows.miss(std::span(&operation, 1), failure);
  }
  return waiting;
}

// Copies within a range would be counted with it, so a range cannot go on from its checkpoints. It is measured only if
// a trial reproduces each of them.
void Replayer::replay_range(Window& window, LaunchId row) {
  Reason refusal;
  const Reason failure = replay_and_restore(window, [&] {
    Duration in_program{};
    for (const Operation& operation : window.operations) in_program += Duration(operation.duration_ns());
    const auto run = [&](std::size_t first, std::size_t last) {
      const Watchdog::Watch watch(env_.watchdog, "a range", kLeastRangeAllowance + kSlowestRange * in_program);
      run_concurrently(*window.device, std::span(window.operations).subspan(first, last - first));
    };
    const auto rewind = [&] { window.store->restore(window.start); };

    if (!window.checkpoints.empty()) rewind();
    std::size_t done = 0;
    for (const Window::Checkpoint& checkpoint : window.checkpoints) {
      run(std::exchange(done, checkpoint.operations_before), checkpoint.operations_before);
      if (window.store->matches(checkpoint.state)) continue;
      refusal = because(ReasonCode::kDependsOnOrder);
      return;
    }
    measurer_.measure_range(*window.device, row, rewind, [&] { run(0, window.operations.size()); });
  });
  if (failure || refusal) env_.sink.emit(record::Missed{row, record::Data::kCounters, failure ? failure : refusal});
}

}  // namespace warpscope
