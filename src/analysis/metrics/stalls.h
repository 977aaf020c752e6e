#pragma once

#include "analysis/metrics/launch_view.h"

namespace warpscope {

struct StallMeaning {
  std::string_view reason;
  std::string_view words;
  std::string_view remedy;  // Empty for a state that is not a problem.
};

// An unknown reason stands for itself.
StallMeaning meaning_of(std::string_view reason);

using StallShares = std::vector<std::pair<std::string, double>>;  // The largest first.

StallShares shares_of(const Stalls& stalls);
// From the counters of WarpStateStats. Empty without them.
StallShares counted_stall_shares(const LaunchView& view);

}  // namespace warpscope
