#include "replay/rehearsal.h"

#include <algorithm>

#include "model/names.h"

namespace warpscope {

Rehearsal::Rehearsal(Device& device, Watchdog& watchdog, std::span<const Operation> operations, Duration grace)
    : device_(device),
      watchdog_(watchdog),
      operations_(operations),
      grace_(grace),
      started_(operations.size()),
      selected_left_(static_cast<std::size_t>(
          std::ranges::count_if(operations, [](const Operation& operation) { return operation.row.has_value(); }))) {}

// What began in the program before the stuck operation ended cannot depend on its end, so releasing it is safe.
bool Rehearsal::could_unblock(std::size_t later, std::size_t stuck) const {
  const std::optional<Timing>& candidate = *operations_[later].timing;
  const std::optional<Timing>& waiter = *operations_[stuck].timing;
  return candidate && waiter && candidate->stream != waiter->stream && candidate->start_ns < waiter->end_ns;
}

bool Rehearsal::run(std::size_t index, Lane lane) {
  const Operation& operation = operations_[index];
  started_[index] = true;
  if (operation.row) --selected_left_;
  device_.issue(operation.work, lane);
  return device_.wait(lane, 2 * Duration(operation.duration_ns()) + grace_);
}

bool Rehearsal::run_next() {
  const std::size_t first = next_;
  const std::size_t entangled_before = entangled_.size();
  if (!run(first, 0)) unfinished_ = {first};

  for (std::size_t later = first + 1; later < operations_.size() && !unfinished_.empty(); ++later) {
    const auto awaited_by = [&](std::size_t stuck) { return could_unblock(later, stuck); };
    if (started_[later] || std::ranges::none_of(unfinished_, awaited_by)) continue;
    // Work behind an unfinished operation in its own stream must not overtake it.
    for (Lane lane = 0; lane < unfinished_.size(); ++lane) {
      if (!awaited_by(unfinished_[lane])) finish(lane);
    }
    entangled_.push_back(&operations_[later]);
    if (!run(later, static_cast<Lane>(unfinished_.size()))) unfinished_.push_back(later);
    while (!unfinished_.empty() && device_.wait(static_cast<Lane>(unfinished_.size() - 1), grace_ / 50)) {
      unfinished_.pop_back();
    }
  }
  for (Lane lane = 0; lane < unfinished_.size(); ++lane) finish(lane);
  unfinished_.clear();

  while (next_ < operations_.size() && started_[next_]) ++next_;
  if (entangled_.size() == entangled_before) return true;
  entangled_.push_back(&operations_[first]);
  return false;
}

void Rehearsal::finish(Lane lane) {
  const Operation& operation = operations_[unfinished_[lane]];
  const KernelWork* kernel = operation.kernel();
  const Watchdog::Watch watch(watchdog_, kernel != nullptr ? KernelNames(kernel->function->name).templated : "a copy",
                              100 * grace_ + 20 * Duration(operation.duration_ns()));
  device_.wait(lane, std::chrono::hours(24));
}

}  // namespace warpscope
