#pragma once

#include "engine/core/watchdog.h"
#include "model/plan.h"

namespace warpscope {

// A part of a window that has been rehearsed, and that can be run one operation at a time as often as needed.
struct Slice {
  // Of those that are counted. The program is held for about four seconds of passes with the basic set.
  static constexpr std::size_t kMostKernels = 288;
  // Starting a pass, rewinding for it and stopping it.
  static constexpr Duration kCostOfPass = std::chrono::milliseconds(35);

  Device& device;
  std::vector<const Operation*> operations;
  std::function<void()> rewind;  // Puts memory back to where the first operation found it.
};

// Whether L2 is evicted before it.
inline bool starts_cold(const Plan& plan, const Operation& operation) {
  return operation.row && (plan.evict_cache || operation.lacks_predecessors);
}

// Stands in for issuing a kernel.
using IssueKernel = std::function<void(const Operation&, const KernelWork&)>;

// Patched kernels count their instructions, which makes them hundreds of times slower.
enum class Pace : std::uint8_t { kUsual, kPatched };

// Runs a slice once from its start, under the watchdog.
void run_slice(Watchdog& watchdog, const Slice& slice, const std::function<void()>& before_first,
               const IssueKernel& launch, Pace pace = Pace::kPatched);

}  // namespace warpscope
