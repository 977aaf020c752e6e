#pragma once

#include <filesystem>

#include "model/profile.h"

namespace warpscope::run {

// Turns the addresses in the call sites of a native program into functions and lines, with binutils' addr2line. It
// works in `scratch`. Only for a profile made by this very run, since it opens the binaries that the sites name.
void look_up_host_lines(Profile& profile, const std::filesystem::path& scratch);

}  // namespace warpscope::run
