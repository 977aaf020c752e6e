#pragma once

#include <ostream>

#include "view/values.h"

namespace warpscope::render {

void print_hotspots(std::ostream& out, const Analysis& analysis);
void print_source(std::ostream& out, const Analysis& analysis, const view::Style& style);

}  // namespace warpscope::render
