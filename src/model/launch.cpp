#include "model/launch.h"

#include <fmt/format.h>

namespace warpscope {

std::string describe(const Dim3& size) { return fmt::format("({}, {}, {})", size.x, size.y, size.z); }

std::string describe(const LaunchShape& shape) { return describe(shape.grid) + "x" + describe(shape.block); }

}  // namespace warpscope
