#pragma once

#include "model/profile.h"

// Command lines that the advice suggests, ready to paste into a shell.
namespace warpscope {

std::string shell_line(const std::vector<std::string>& words);

// Runs the report's program again with these flags, choosing launches as the report's own run did.
std::string rerun_command(const Settings& settings, std::vector<std::string> flags);

// Collects source counters for one launch, which `earlier` launches of the same name precede.
std::string deeper_command(const Profile& profile, const Launch& launch, std::uint64_t earlier);

// The command with the values of variables and of flags such as --token left out, since reports are passed around.
std::vector<std::string> without_secrets(std::vector<std::string> command);

}  // namespace warpscope
