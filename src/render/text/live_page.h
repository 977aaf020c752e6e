#pragma once

#include "analysis/timeline/live_figures.h"

namespace warpscope::render {

// A heading and its rows, the most important first.
struct LiveSection {
  std::string heading;
  std::vector<std::string> rows;
};

std::vector<LiveSection> live_sections_of(const LiveFigures& figures);

// Shares out so many lines evenly, and gives what one section does not need to the others. With too few for all
// headings, the last sections are left out.
std::vector<LiveSection> cut_to_height(std::vector<LiveSection> sections, std::size_t lines);

}  // namespace warpscope::render
