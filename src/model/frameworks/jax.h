#pragma once

#include <string_view>

#include "model/launch.h"

namespace warpscope {

// The name of the HLO operation that XLA is running, or nothing. It points into the stack.
[[nodiscard]] std::string_view xla_operation_in(const NvtxStack& nvtx);

}  // namespace warpscope
