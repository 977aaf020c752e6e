#pragma once

#include "engine/core/instruments.h"

namespace warpscope::nvidia {

// The cubin's context must be current.
std::unique_ptr<ModuleCopy> load_module_copy(const LoadedCubin& cubin);

}  // namespace warpscope::nvidia
