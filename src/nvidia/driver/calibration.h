#pragma once

#include <functional>

#include "model/calibration.h"

namespace warpscope::nvidia {

// Both run our own kernels on one GPU, in its primary context, which stays current.
Calibration calibrate(std::uint32_t ordinal);
void run_tiny_kernel(std::uint32_t ordinal);

}  // namespace warpscope::nvidia
