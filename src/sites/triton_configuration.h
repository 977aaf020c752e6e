#pragma once

#include <optional>

#include "sites/python_stacks.h"

namespace warpscope {

// Reads the calling thread's frame at `depth_of_triton_launch`. What a version of Triton does not keep there is left
// out.
Configuration triton_configuration(const PythonStacks& stacks, std::size_t depth);

}  // namespace warpscope
