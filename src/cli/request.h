#pragma once

#include "analysis/analyzer.h"
#include "cli/arguments.h"

// From options to what is collected and shown. All of these throw UsageError.
namespace warpscope::cli {

// The built-in sections and those of --section-folder.
std::vector<Section> available_sections(const Arguments& arguments);
// Those that --set and --section ask for. Empty if neither is given.
std::vector<Section> chosen_sections(const Arguments& arguments, const std::vector<Section>& available);
// With the defaults for a live run.
std::vector<Section> sections_to_collect(const Arguments& arguments);

NameBase name_base_of(const std::string& text);
LaunchFilters filters_of(const Arguments& arguments);

struct Request {
  Plan plan;
  Settings settings;
};
Request request_of(const Arguments& arguments);

// What to show of a report: all of it, unless options narrow that.
Selection selection_of(const Arguments& arguments, const Settings& settings);

}  // namespace warpscope::cli
