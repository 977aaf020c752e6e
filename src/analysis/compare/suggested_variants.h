#pragma once

#include "analysis/compare/sweep_row.h"

// The variants of a launch that would follow its findings with no edit, and what their results say of those findings.
namespace warpscope {

// Each row has only its settings and its rule. Without `can_compile`, only the block is varied.
std::vector<SweepRow> variants_suggested_by(std::span<const Finding> findings, const LaunchShape& shape,
                                            bool can_compile);

// The same for a Triton kernel with these constants. Which of them sets the work of a block is not known, so each is
// tried.
std::vector<SweepRow> triton_variants_suggested_by(std::span<const Finding> findings, const LaunchShape& shape,
                                                   const Configuration& constants);

// The rules for which some variant gave the right outputs, and none of those was faster.
std::vector<std::string> withdrawn_rules(std::span<const SweepRow> rows);

}  // namespace warpscope
