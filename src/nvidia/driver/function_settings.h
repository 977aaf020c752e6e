#pragma once

#include <cuda.h>

#include "nvidia/driver/driver.h"

// What a program can set on a function, and that shapes how it runs.
namespace warpscope::nvidia {

std::vector<int> read_settings(CUfunction function);
void apply_settings(CUfunction function, const std::vector<int>& settings);

}  // namespace warpscope::nvidia
