#pragma once

#include <ostream>

#include "analysis/compare/diff.h"
#include "view/pages.h"

namespace warpscope::render {

// --brief: the answer alone, for a person in a hurry or a coding agent.
constexpr std::size_t kMostBriefBytes = 3500;  // This leaves room for warnings within 4 KB.

void print_brief(std::ostream& out, const Analyzer& analyzer, const view::PageRequest& request);
void print_brief(std::ostream& out, const Diff& diff);

}  // namespace warpscope::render
