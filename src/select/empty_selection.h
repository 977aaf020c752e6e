#pragma once

#include "model/plan.h"
#include "model/records.h"

namespace warpscope {

// How many launches there were, which filters removed them, and the kernel names nearest to the one asked for.
std::string explain_empty_selection(const std::vector<record::Tally>& tallies, const LaunchFilters& filters);

}  // namespace warpscope
