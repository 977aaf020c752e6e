#pragma once

#include "model/profile.h"

// Command lines that the advice suggests, ready to paste into a shell.
namespace warpscope::view {

std::string shell_line(const std::vector<std::string>& words);

// Runs the report's program again with these flags, choosing launches as the report's own run did.
std::string rerun_command(const Settings& settings, std::vector<std::string> flags);

// Collects source counters for one launch, which `earlier` launches of the same name precede.
std::string deeper_command(const Profile& profile, const Launch& launch, std::uint64_t earlier);

}  // namespace warpscope::view
