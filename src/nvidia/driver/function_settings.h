#pragma once

#include <cuda.h>

#include "engine/core/work.h"
#include "nvidia/driver/driver.h"

// What a program can set on a function, and that shapes how it runs.
namespace warpscope::nvidia {

std::vector<int> read_settings(CUfunction function);
void apply_settings(CUfunction function, const std::vector<int>& settings);

// Those of a kernel's settings that hold for another in its place.
std::vector<int> settings_for_stand_in(std::vector<int> settings, std::uint32_t dynamic_shared_bytes);

std::uint32_t attribute_of(CUfunction function, CUfunction_attribute attribute);
// All that the driver says of a loaded kernel. The rest comes from its cubin.
KernelFunction describe_function(CUfunction function, CUmodule module, const std::string& name);

}  // namespace warpscope::nvidia
