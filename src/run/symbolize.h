#pragma once

#include <filesystem>

#include "model/profile.h"

namespace warpscope::run {

// Gives each module the instructions, lines and SASS of its profiled functions. It works in `scratch`, and leaves
// listings there for the next call.
void symbolize(Profile& profile, const std::filesystem::path& scratch);

// Reads the user's files that the line tables name. Only for a profile made by this very run: a report is a stranger's.
void attach_sources(Profile& profile);

}  // namespace warpscope::run
