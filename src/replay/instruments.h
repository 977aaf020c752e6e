#pragma once

#include <functional>

#include "model/device.h"

namespace warpscope {

// Work that has been rehearsed, and that can be run one operation at a time as often as needed.
struct Slice {
  static constexpr std::size_t kMostKernels = 384;  // About five seconds of passes for the basic set.

  Device& device;
  std::vector<const Operation*> operations;
  std::function<void()> rewind;  // Puts memory back to where the first operation found it.
};

// What measures replayed work. It spools its own results. It throws Error if it has none for a slice, and may leave
// the program's memory in any state.
class Instruments {
 public:
  virtual ~Instruments() = default;

  // Waits for this process's turn with the GPU's counters, which lasts until `release_counters`.
  virtual void take_turn(Device& device) = 0;
  // Its last results may be spooled after it returns, and before `await_results` or `release_counters` does.
  virtual void measure(const Slice& slice) = 0;
  virtual void await_results() noexcept {}
  virtual void measure_range(Device& device, LaunchId row, const std::function<void()>& rewind,
                             const std::function<void()>& run) = 0;

  // The counters stay reserved after a measurement, because reserving them takes a fifth of a second.
  [[nodiscard]] virtual bool holds_counters() const = 0;
  virtual void release_counters() noexcept = 0;
  virtual void before_context_ends() {}
  // Whether another process of this run uses the device.
  virtual bool is_shared(const Device& device) = 0;
};

}  // namespace warpscope
