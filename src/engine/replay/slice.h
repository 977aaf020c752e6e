#pragma once

#include "engine/core/watchdog.h"
#include "model/plan.h"

namespace warpscope {

// A part of a window that has been rehearsed, and that can be run one operation at a time as often as needed.
struct Slice {
  // Of those that are counted. The program is held for about four seconds of passes with the basic set.
  static constexpr std::size_t kMostKernels = 288;
  // With one pass, starting it costs more than its kernels do. The limit then is the profiler's 1.3 MB for each.
  static constexpr std::size_t kMostKernelsInOnePass = 512;
  // Starting a pass, rewinding for it and stopping it.
  static constexpr Duration kCostOfPass = std::chrono::milliseconds(35);

  // What a kernel adds to a pass that cannot skip it.
  static constexpr Duration kCostOfKernel = std::chrono::microseconds(1100);
  // Starting a pass disturbs the cache, so where it must be warm, this many earlier operations run within the pass.
  static constexpr std::size_t kLeadIn = 32;

  Device& device;
  std::vector<const Operation*> operations;
  std::function<void()> rewind;  // Puts memory back to where the first operation found it.
};

// The stretches of a slice in which selected launches lie close together, for a pass that pays for every kernel. Each
// begins up to `lead_in` operations before its first. They must not outlive the slice.
std::vector<Slice> dense_parts(const Slice& slice, Watchdog& watchdog, std::size_t lead_in);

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
// The same with nothing measured.
void run_plainly(Watchdog& watchdog, const Slice& slice);

}  // namespace warpscope
