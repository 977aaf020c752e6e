#pragma once

#include <ostream>

#include "analysis/totals/groups.h"

// Text about a whole run.
namespace warpscope::render {

// Kernels by share of GPU time, with the verdict on each.
void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by);
void print_survey(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by);
void print_samples(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups);

// Prints nothing if no autotuner ran.
void print_candidates(std::ostream& out, const Analyzer& analyzer);

}  // namespace warpscope::render
