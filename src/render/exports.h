#pragma once

#include <ostream>

#include "analysis/compare/diff.h"

// Files for other viewers.
namespace warpscope::render {

// Chrome's trace format, which Perfetto opens.
void write_trace(std::ostream& out, const Profile& profile);
// "kernel;file:line;stall samples" on each line, for flame graphs.
void write_folded(std::ostream& out, const Profile& profile);

void write_html(std::ostream& out, const Analyzer& analyzer);
void write_diff_html(std::ostream& out, const Diff& diff, const std::string& title);

}  // namespace warpscope::render
