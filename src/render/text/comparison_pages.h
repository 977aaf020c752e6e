#pragma once

#include <ostream>

#include "analysis/compare/diff.h"

// Text that compares the ranks of a job, or two runs.
namespace warpscope::render {

void print_ranks(std::ostream& out, const Profile& profile);
void print_diff(std::ostream& out, const Diff& diff);

}  // namespace warpscope::render
