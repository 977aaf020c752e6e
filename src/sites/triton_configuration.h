#pragma once

#include <optional>

#include "sites/python_stacks.h"

namespace warpscope {

// The depth of the frame in which Triton launches a kernel, if the stack has one.
std::optional<std::size_t> depth_of_triton_launch(std::span<const Frame> frames);

// Reads that frame of the calling thread. What a version of Triton does not keep there is left out.
Configuration triton_configuration(const PythonStacks& stacks, std::size_t depth);

}  // namespace warpscope
