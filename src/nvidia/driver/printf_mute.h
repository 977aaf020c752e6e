#pragma once

#include "engine/core/device.h"

namespace warpscope::nvidia {

// While the guard lives, whatever the named library prints to standard output is discarded, and what anyone else
// prints goes through. The driver prints for kernels from a thread of its own, so neither locking the stream nor
// going by thread can tell the two apart.
std::unique_ptr<Guard> mute_output_of(const char* library);

}  // namespace warpscope::nvidia
