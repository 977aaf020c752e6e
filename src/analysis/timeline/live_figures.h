#pragma once

#include "analysis/timeline/gaps.h"

namespace warpscope {

// What `top` shows. Each GPU's figures are of its latest whole steps that take a second together, or of its last second
// if no step repeats.
struct LiveFigures {
  struct OfGpu {
    std::uint32_t gpu = 0;
    std::uint64_t span_ns = 0;
    std::uint64_t launches = 0;
    std::uint64_t steps = 0;
    std::optional<double> busy_share;  // Nothing if the trace lacks some of the work.
    std::vector<IdleTime> idle;
  };

  Profile profile;          // With only the launches of those times.
  std::vector<OfGpu> gpus;  // The least busy first.
  std::uint64_t latest_end_ns = 0;
};

// `recent` has the latest launches of a survey.
LiveFigures live_figures_of(Profile recent);

}  // namespace warpscope
