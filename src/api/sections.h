#pragma once

#include "analysis/analyzer.h"
#include "api/options.h"

namespace warpscope::api {

// The built-in sections and those in the folders.
std::vector<Section> available_sections(const std::vector<std::string>& folders);
std::vector<Section> sections_to_collect(const RunOptions& options);
// What to show of a report that was collected with these settings.
Selection selection_of(const ShowOptions& options, const Settings& settings);

}  // namespace warpscope::api
