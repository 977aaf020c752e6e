#pragma once

#include "engine/core/device.h"

namespace warpscope::nvidia {

// Takes away the host's access to the pages until the fence is destroyed. A thread that touches them sleeps in a
// signal handler and then repeats its access, unaware. The GPU's access is not affected. One fence at a time.
std::unique_ptr<HostFence> fence_pages(std::span<const Span> pages);

}  // namespace warpscope::nvidia
