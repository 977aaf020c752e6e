#pragma once

#include <ostream>

#include "analysis/compare/diff.h"

// Reports for the browser, each in one file.
namespace warpscope::render {

void write_html(std::ostream& out, const Analyzer& analyzer);
void write_diff_html(std::ostream& out, const Diff& diff, const std::string& title);

}  // namespace warpscope::render
