#pragma once

#include "analysis/timeline/gaps.h"

namespace warpscope {

// The idle time that a typical step does not show, because the host stalls in only some steps.
struct RareStalls {
  std::vector<IdleTime> idle;    // For each step, on average.
  double in_timed_steps_ns = 0;  // What such stalls added to the step's timed length.
  // A long one that came in only one of the watched steps. Nothing says how often it comes, so it is not counted.
  std::optional<HostStall> single;
};

// They count only as far as the watched steps took longer than typical ones, since a host that runs ahead of the GPU
// can stall at no cost.
RareStalls rare_stalls_of(const Profile& profile, const Step& step);

}  // namespace warpscope
