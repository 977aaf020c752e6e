#pragma once

#include "analysis/metrics/launch_view.h"

namespace warpscope::view {

// The figures of the memory chart in words, by the name of their place in it.
std::map<std::string, std::string> memory_chart_labels(const LaunchView& view);

}  // namespace warpscope::view
