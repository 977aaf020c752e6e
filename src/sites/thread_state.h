#pragma once

#include "model/call_site.h"

namespace warpscope {

// What one of this process's threads is blocked in, by its system call. kOwnWork if it is running, or if the kernel
// does not say. The thread is neither stopped nor sent a signal.
HostActivity activity_of_thread(std::uint64_t thread);

}  // namespace warpscope
