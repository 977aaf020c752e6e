#pragma once

#include <string_view>

namespace warpscope {

// A digest of the sources that this program was built from. The launcher and the collector exchange plain structs
// with no description of their layout, so each refuses the other unless their IDs are the same.
std::string_view build_id();

}  // namespace warpscope
