#include "replay/replayer.h"

#include <algorithm>

#include "replay/reasons.h"
#include "replay/rehearsal.h"

namespace warpscope {
namespace {

// Rehearses from where the last slice ended, as far as one set of passes should go.
std::vector<const Operation*> rehearse_slice(Rehearsal& rehearsal) {
  std::vector<const Operation*> slice;
  std::size_t kernels = 0;
  std::size_t unselected_run = 0;
  bool any_selected = false;
  while (rehearsal.has_selected_left()) {
    const Operation& next = rehearsal.next();
    if (unselected_run > Replayer::kLongestUnselectedRun && (any_selected || next.row)) break;
    if (any_selected && kernels >= Slice::kMostKernels) break;
    if (!rehearsal.run_next()) break;
    slice.push_back(&next);
    if (next.kernel() == nullptr) continue;
    ++kernels;
    unselected_run = next.row ? 0 : unselected_run + 1;
    any_selected = any_selected || next.row;
  }
  while (!slice.empty() && !slice.back()->row) slice.pop_back();
  return slice;
}

// Issues the window with each stream on its own lane. What ended before an operation began in the program is waited
// for, which covers every event and host synchronisation without recording them.
void run_concurrently(Device& device, const std::vector<Operation>& operations) {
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
      if (other != lane && before != issued[other].rend()) device.await(lane, *before);
    }
    device.issue(operations[index].work, lane);
    device.mark(lane, index);
    issued[lane].push_back(index);
  }
  for (Lane lane = 0; lane < issued.size(); ++lane) device.wait(lane, BlockStore::kNoHurry * 100);
}

}  // namespace

std::string Replayer::guarded(Window& window, const std::function<void()>& replay) {
  Device& device = *window.device;
  std::unique_ptr<Guard> muted;
  std::optional<Snapshot> end;
  std::string failure;
  try {
    shop_.journal.stop_tracing();
    instruments_.take_turn(device);
    if (!window.fence) window.fence = device.fence_host(shop_.memory.exposed_pages());
    if (!window.fence->intact()) return reason::kHostChanged;
    const bool prints = std::ranges::any_of(window.operations, [](const Operation& operation) {
      return operation.kernel() != nullptr && operation.kernel()->function->prints;
    });
    if (prints) muted = device.mute_printf();
    end = capture_state(*window.store, device, shop_.memory, true);
    replay();
  } catch (const Error& error) {
    failure = shop_.journal.explain(error);
  } catch (const std::bad_alloc&) {
    failure = shop_.journal.explain(Error("the host ran out of memory during a replay; collect fewer metrics"));
  }
  if (!end) return failure;

  window.start = {};
  try {
    const Watchdog::Watch watch(shop_.watchdog, "the work left by a failed replay", std::chrono::minutes(2));
    device.wait_idle(BlockStore::kNoHurry);
    window.store->restore(*end);
  } catch (const Error& error) {
    // Only a lost context fails here, and then the program's next call fails too. It cannot see rewound memory.
    shop_.journal.explain(Error(std::string("a replay lost the context (") + error.what() +
                                "), so the program cannot go on; --replay-mode application does not replay"));
  }
  window.store->keep(std::move(*end));
  return failure;
}

std::vector<std::string> Replayer::replay_launches(Window& window) {
  Device& device = *window.device;
  Rehearsal rehearsal(device, shop_.watchdog, window.operations, shop_.idle.patience() / 6);
  std::set<const Operation*> settled;

  const std::string failure = guarded(window, [&] {
    std::optional<Snapshot> later_start;
    while (rehearsal.has_selected_left()) {
      const Snapshot& start = later_start ? *later_start : window.start;
      const auto rewind = [&] { window.store->restore(start); };
      rewind();
      const Slice slice{device, rehearse_slice(rehearsal), rewind};
      std::optional<Snapshot> next_start;
      if (rehearsal.has_selected_left()) next_start = capture_state(*window.store, device, shop_.memory, true);
      if (!slice.operations.empty()) instruments_.measure(slice);
      settled.insert(slice.operations.begin(), slice.operations.end());
      later_start = std::move(next_start);
    }
  });

  std::vector<std::string> waiting;
  for (const Operation* operation : rehearsal.entangled()) {
    shop_.journal.miss(std::span(operation, 1), reason::kWaitsForPeer);
    if (operation->kernel() != nullptr) waiting.push_back(operation->kernel()->function->name);
    settled.insert(operation);
  }
  for (const Operation& operation : window.operations) {
    if (!settled.contains(&operation)) shop_.journal.miss(std::span(&operation, 1), failure);
  }
  return waiting;
}

void Replayer::replay_range(Window& window, LaunchId row) {
  const std::string failure = guarded(window, [&] {
    Duration in_program{};
    for (const Operation& operation : window.operations) in_program += Duration(operation.duration_ns());
    const auto run = [&] {
      const Watchdog::Watch watch(shop_.watchdog, "a range", std::chrono::seconds(30) + 1000 * in_program);
      run_concurrently(*window.device, window.operations);
    };
    instruments_.measure_range(
        *window.device, row, [&] { window.store->restore(window.start); }, run);
  });
  if (!failure.empty()) shop_.sink.emit(record::Missed{row, record::Data::kCounters, failure});
}

}  // namespace warpscope
