#pragma once

#include "analysis/rules/rule.h"

namespace warpscope {

// The least time in which the GPU could do a launch's needed work, and where the warps of the real one spent theirs.
struct Floor {
  struct Place {
    SourceLine line;
    double share = 0;    // Of the samples, after blame.
    std::string reason;  // The commonest wait that it causes.
  };

  double time_ns = 0;
  double duration_ns = 0;
  std::optional<std::string> arithmetic;  // The name of the roofline that sets it. None if DRAM does.
  std::vector<Place> places;  // The largest first. Empty without samples or lines, and for a kernel at its roof.
};

// Nothing if the counters cannot tell the needed work from the rest.
std::optional<Floor> floor_of(const Evidence& evidence, const LaunchView& view, std::span<const Finding> findings);

}  // namespace warpscope
