#pragma once

#include <ostream>

#include "analysis/totals/groups.h"

namespace warpscope::render {

// The one screen of `advise`.
void print_step(std::ostream& out, const Analyzer& analyzer);

// GPU time by the user's lines or functions, by operators or by NVTX ranges.
void print_call_tree(std::ostream& out, const Profile& profile, GroupBy by);

}  // namespace warpscope::render
