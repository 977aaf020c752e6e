#pragma once

#include "analysis/metrics/launch_view.h"

namespace warpscope {

using StallShares = std::vector<std::pair<std::string, double>>;  // The largest first.

StallShares shares_of(const Stalls& stalls);
// From the counters of WarpStateStats. Empty without them.
StallShares counted_stall_shares(const LaunchView& view);

}  // namespace warpscope
