#pragma once

#include <ostream>

#include "analysis/metrics/roofline.h"

// Pictures for a terminal, in ASCII so that they are the same in every locale.
namespace warpscope::render {

void print_memory_chart(std::ostream& out, const LaunchView& view);
void print_roofline_plot(std::ostream& out, const Roofline& roofline);
void print_series(std::ostream& out, const Launch& launch, const Section& section);

}  // namespace warpscope::render
