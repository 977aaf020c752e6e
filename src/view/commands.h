#pragma once

#include "analysis/analyzer.h"

// Command lines that the advice suggests, ready to paste into a shell.
namespace warpscope::view {

std::string shell_line(const std::vector<std::string>& words);

// Runs the report's program again with these flags, choosing launches as the report's own run did.
// Without `whole_command`, the program's arguments are left for the user to fill in.
std::string rerun_command(const Settings& settings, std::vector<std::string> flags,
                          std::span<const std::string> whole_command);

// Collects source counters for one launch.
std::string deeper_command(const Analysis& analysis);

}  // namespace warpscope::view
