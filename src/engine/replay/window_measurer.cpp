#include "engine/replay/window_measurer.h"

#include <utility>

#include "engine/core/retry.h"

namespace warpscope {
namespace {
using namespace std::chrono_literals;

// The watchdog allows a range this long, plus this many times its duration in the program.
constexpr Duration kLeastRangeAllowance = 30s;
constexpr int kSlowestRange = 1000;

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

void WindowMeasurer::run_from(Window& window, const Snapshot& start, std::span<const Operation> operations) {
  window.store->restore(start);
  if (operations.empty()) return;
  Slice slice{*window.device, {}, [] {}};
  for (const Operation& operation : operations) slice.operations.push_back(&operation);
  run_plainly(env_.watchdog, slice);
}

void WindowMeasurer::measure_after(Window& window, const Snapshot& start, std::span<const Operation> earlier,
                                   const std::vector<const Operation*>& operations) {
  const std::size_t outside = earlier.size() - std::min(earlier.size(), Slice::kLeadIn);
  std::vector<Operation> lead_in(earlier.begin() + static_cast<std::ptrdiff_t>(outside), earlier.end());
  Slice slice{*window.device, {}, [&] { run_from(window, start, earlier.first(outside)); }};
  for (Operation& operation : lead_in) {
    operation.row.reset();
    slice.operations.push_back(&operation);
  }
  slice.operations.insert(slice.operations.end(), operations.begin(), operations.end());
  slices_.measure(slice);
}

void WindowMeasurer::measure_launches(Window& window, Rehearsal& rehearsal, std::set<const Operation*>& settled) {
  Device& device = *window.device;
  std::optional<Snapshot> slice_start;
  const Operation* first_after_start = window.operations.data();
  while (rehearsal.has_selected_left()) {
    const Snapshot& start = slice_start ? *slice_start : window.start;
    const std::span<const Operation> earlier(first_after_start, &rehearsal.next());
    const std::size_t entangled_before = rehearsal.entangled().size();
    run_from(window, start, earlier);
    const std::vector<const Operation*> operations =
        rehearse_slice(rehearsal, slices_.cost_of_unselected(device), slices_.most_kernels(device));

    // A snapshot spares the next slice these operations, but does not bring back their cache. Kernels that wait for
    // each other cannot be run again one by one.
    const bool starts_anew = env_.plan.evict_cache || rehearsal.entangled().size() > entangled_before;
    std::optional<Snapshot> next_start;
    if (starts_anew && rehearsal.has_selected_left()) next_start = take_snapshot(*window.store, device, env_.memory);

    if (!operations.empty()) measure_after(window, start, earlier, operations);
    settled.insert(operations.begin(), operations.end());
    if (!next_start) continue;
    slice_start = std::move(next_start);
    first_after_start = &rehearsal.next();
  }
}

std::vector<std::string> WindowMeasurer::report_waiting(const Rehearsal& rehearsal,
                                                        std::set<const Operation*>& settled) {
  std::vector<std::string> waiting;
  for (const Operation* operation : rehearsal.entangled()) {
    env_.rows.miss(std::span(operation, 1), because(ReasonCode::kWaitsForPeer));
    if (operation->kernel() != nullptr) waiting.push_back(operation->kernel()->function->name);
    settled.insert(operation);
  }
  return waiting;
}

// Copies within a range would be counted with it, so a range cannot go on from its checkpoints. It is measured only if
// a rehearsal reproduces each of them.
Reason WindowMeasurer::measure_range(Window& window, LaunchId row) {
  const Duration in_program = time_in_program(window.operations);
  const auto run = [&](std::size_t first, std::size_t last) {
    const Watchdog::Watch watch(env_.watchdog, "a range", kLeastRangeAllowance + kSlowestRange * in_program);
    run_concurrently(*window.device, std::span(window.operations).subspan(first, last - first));
  };
  const auto rewind = [&] { window.store->restore(window.start); };
  if (!window.checkpoints.empty()) rewind();
  std::size_t done = 0;
  for (const Window::Checkpoint& checkpoint : window.checkpoints) {
    run(std::exchange(done, checkpoint.operations_before), checkpoint.operations_before);
    if (!window.store->matches(checkpoint.state)) return because(ReasonCode::kDependsOnOrder);
  }
  slices_.measure_range(*window.device, row, rewind, [&] { run(0, window.operations.size()); });
  return {};
}

}  // namespace warpscope
