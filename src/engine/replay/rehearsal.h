#pragma once

#include "engine/core/watchdog.h"

namespace warpscope {

// Runs recorded work once, one operation at a time and with no profiler attached, to find the kernels that cannot
// finish alone. Under the profiler those would hang beyond rescue. Here the work that they wait for can be released.
class Rehearsal {
 public:
  // An operation is suspect once it has taken twice its time in the program, plus `grace`.
  Rehearsal(Device& device, Watchdog& watchdog, std::span<const Operation> operations, Duration grace);

  // The observer is told the place of each operation before it runs alone, and nothing once it has ended.
  using Observer = std::function<void(std::optional<std::size_t>)>;
  void observe(Observer observer) { observer_ = std::move(observer); }

  [[nodiscard]] bool has_selected_left() const { return selected_left_ > 0; }
  // The earliest operation that has not run. There must be one.
  [[nodiscard]] const Operation& next() const { return operations_[next_]; }
  // Returns false if it finished only with later work running beside it.
  bool run_next();

  // The operations that waited, and those released for them.
  [[nodiscard]] const std::vector<const Operation*>& entangled() const { return entangled_; }

 private:
  bool run(std::size_t index, Lane lane);
  bool wait(Lane lane, Duration limit);
  // Waits under the watchdog, since nothing is left to release.
  void finish(Lane lane);
  [[nodiscard]] bool is_needless(std::size_t index) const;
  [[nodiscard]] bool could_unblock(std::size_t later, std::size_t stuck) const;

  Device& device_;
  Watchdog& watchdog_;
  std::span<const Operation> operations_;
  Duration grace_;
  Observer observer_ = [](std::optional<std::size_t>) {};
  std::vector<bool> started_;
  std::size_t next_ = 0;
  std::size_t selected_left_;
  std::vector<const Operation*> entangled_;
  std::vector<std::size_t> unfinished_;  // By lane.
};

}  // namespace warpscope
