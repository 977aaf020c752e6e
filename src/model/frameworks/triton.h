#pragma once

#include <optional>
#include <span>

#include "model/call_site.h"

namespace warpscope {

// The depth of the frame in which Triton launches a kernel, if the stack has one.
[[nodiscard]] std::optional<std::size_t> depth_of_triton_launch(std::span<const Frame> frames);

}  // namespace warpscope
