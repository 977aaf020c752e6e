#pragma once

#include "analysis/compare/sweep_row.h"

// The variants of a launch that would follow its findings with no edit, and what their results say of those findings.
namespace warpscope {

// Each row has only its settings and its rule. Without `can_compile`, only the block is varied.
std::vector<SweepRow> variants_suggested_by(std::span<const Finding> findings, const LaunchShape& shape,
                                            bool can_compile);

// The rules for which some variant gave the right outputs, and none of those was faster.
std::vector<std::string> withdrawn_rules(std::span<const SweepRow> rows);

}  // namespace warpscope
