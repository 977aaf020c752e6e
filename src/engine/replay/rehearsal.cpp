#include "engine/replay/rehearsal.h"

#include <algorithm>

#include "engine/core/retry.h"
#include "model/names.h"

namespace warpscope {

namespace {

// These scale the grace period.
constexpr int kRecheckDivisor = 50;  // For an operation that has just been sent what it may wait for.
constexpr int kWatchdogMultiple = 100;
// The watchdog also allows an operation this many times its duration in the program.
constexpr int kSlowestRerun = 20;

}  // namespace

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

// Nothing that is measured needs its results, and nothing could be released for it. A short one is run all the same,
// since the watchdog ends a stuck rehearsal sooner than a stuck pass.
bool Rehearsal::is_needless(std::size_t index) const {
  constexpr Duration kLong = std::chrono::seconds(1);
  const Operation& operation = operations_[index];
  if (!operation.row || selected_left_ > 1 || Duration(operation.duration_ns()) < kLong) return false;
  for (std::size_t later = index + 1; later < operations_.size(); ++later) {
    if (could_unblock(later, index)) return false;
  }
  return true;
}

bool Rehearsal::run(std::size_t index, Lane lane) {
  const Operation& operation = operations_[index];
  started_[index] = true;
  if (operation.row) --selected_left_;
  with_retries([&] { device_.issue(operation.work, lane); });
  return wait(lane, 2 * Duration(operation.duration_ns()) + grace_);
}

// Giving up halfway could leave a kernel waiting for good, with the program's memory rewound.
bool Rehearsal::wait(Lane lane, Duration limit) {
  return with_retries([&] { return device_.wait(lane, limit); });
}

bool Rehearsal::run_next() {
  const std::size_t first = next_;
  const std::size_t entangled_before = entangled_.size();
  observer_(first);
  if (is_needless(first)) {
    started_[first] = true;
    --selected_left_;
  } else if (!run(first, 0)) {
    unfinished_ = {first};
  }

  for (std::size_t later = first + 1; later < operations_.size() && !unfinished_.empty(); ++later) {
    const auto awaited_by = [&](std::size_t stuck) { return could_unblock(later, stuck); };
    if (started_[later] || std::ranges::none_of(unfinished_, awaited_by)) continue;
    // Work behind an unfinished operation in its own stream must not overtake it.
    for (Lane lane = 0; lane < unfinished_.size(); ++lane) {
      if (!awaited_by(unfinished_[lane])) finish(lane);
    }
    entangled_.push_back(&operations_[later]);
    if (!run(later, static_cast<Lane>(unfinished_.size()))) unfinished_.push_back(later);
    while (!unfinished_.empty() && wait(static_cast<Lane>(unfinished_.size() - 1), grace_ / kRecheckDivisor)) {
      unfinished_.pop_back();
    }
  }
  for (Lane lane = 0; lane < unfinished_.size(); ++lane) finish(lane);
  unfinished_.clear();
  observer_(std::nullopt);

  while (next_ < operations_.size() && started_[next_]) ++next_;
  if (entangled_.size() == entangled_before) return true;
  entangled_.push_back(&operations_[first]);
  return false;
}

void Rehearsal::finish(Lane lane) {
  const Operation& operation = operations_[unfinished_[lane]];
  const KernelWork* kernel = operation.kernel();
  const Watchdog::Watch watch(watchdog_, kernel != nullptr ? KernelNames(kernel->function->name).templated : "a copy",
                              kWatchdogMultiple * grace_ + kSlowestRerun * Duration(operation.duration_ns()));
  wait(lane, Watchdog::kNoLimit);
}

}  // namespace warpscope
