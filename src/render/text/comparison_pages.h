#pragma once

#include <ostream>

#include "analysis/compare/diff.h"
#include "analysis/compare/sweep_row.h"

// Text that compares the ranks of a job, or two runs.
namespace warpscope::render {

void print_ranks(std::ostream& out, const Profile& profile);
void print_diff(std::ostream& out, const Diff& diff);
// Every line of each matched kernel.
void print_diff_by_line(std::ostream& out, const Diff& diff);
// Nothing if the kernel has no such lines.
void print_changed_lines(std::ostream& out, const KernelDiff& kernel, bool lists_all);

void print_sweep(std::ostream& out, std::span<const SweepRow> rows);

}  // namespace warpscope::render
