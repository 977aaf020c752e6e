#pragma once

#include <span>

#include "base/basics.h"
#include "model/call_site.h"

namespace warpscope {

// The return addresses of the calling thread, the innermost first.
std::vector<Address> native_stack();

// Each address as a place in its binary, for the launcher to look up. Those in CUDA's libraries, the C and C++
// libraries and the collector are left out.
std::vector<Frame> frames_at(std::span<const Address> addresses);

}  // namespace warpscope
