#pragma once

#include <ostream>

#include "analysis/totals/groups.h"

// Text about a whole run.
namespace warpscope::render {

// Kernels by share of GPU time, with the verdict on each.
void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by,
                   std::size_t most_rows = SIZE_MAX);
// The first finding of each of the costliest few groups that have one.
void print_first_findings(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups);
void print_samples(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups);

// Prints nothing if no autotuner ran.
void print_candidates(std::ostream& out, const Analyzer& analyzer);

// The pieces that a survey shares with these.
std::string share_of(const Group& group);
// "24 launches, 3 kinds, 1.20 ms of GPU time in the program"
std::string describe_whole(const std::vector<Group>& groups, GroupBy by);
// What is left out of a table that has only the first groups. Prints nothing if it has them all.
void print_rest(std::ostream& out, const std::vector<Group>& groups, std::size_t shown);
// What the rows hide, such as child kernels. There is a label for each group.
void print_hidden_work(std::ostream& out, const Profile& profile, const std::vector<Group>& groups,
                       const std::vector<std::string>& labels);

}  // namespace warpscope::render
