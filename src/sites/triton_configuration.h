#pragma once

#include <optional>

#include "sites/python_stacks.h"

namespace warpscope {

// Reads the calling thread's frame at `depth_of_triton_launch`. What a version of Triton does not keep there is left
// out.
Configuration triton_configuration(const PythonStacks& stacks, std::size_t depth);

// What Triton compiled a launch's kernel for. Stored in capture files.
struct TritonArgument {
  std::string name;
  std::string type;  // Triton's, such as "*fp32" or "constexpr", or "option" for one such as num_warps.
  // A constant's or an option's value, and for any other argument "D" if it is a multiple of 16. Unless it is text it
  // is JSON, or empty if it is an object that cannot be read.
  std::string value;
  bool is_text = false;
};

// From the same frame. Empty before Triton 3.3.
std::vector<TritonArgument> triton_arguments(const PythonStacks& stacks, std::size_t depth);

}  // namespace warpscope
