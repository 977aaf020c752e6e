#pragma once

#include <span>

#include "model/step.h"

namespace warpscope {

// The mean of some steps in which launches were only counted.
struct TimedSteps {
  std::uint64_t steps = 0;  // 0 if something disturbed them.
  std::uint64_t wall_ns = 0;
  std::uint64_t host_ns = 0;      // The part of that in which the host was not waiting for the GPU.
  std::uint64_t callback_ns = 0;  // What being counted cost each call.
};

// Gives a traced step the length that it has with no profiler.
void apply_timing(const TimedSteps& timed, Step& step);

// The GPU's work in a mean step of this length, by some steps that were traced. Tracing only adds idle time, so the GPU
// is at least as busy as it was in those, unless that would be more work than any of them had.
std::uint64_t mean_busy_ns(std::span<const Step> traced, std::uint64_t wall_ns);

}  // namespace warpscope
