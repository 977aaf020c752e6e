#pragma once

#include <functional>
#include <thread>

namespace warpscope {

// Starts a thread that takes none of the program's signals.
std::jthread start_quiet_thread(std::function<void(std::stop_token)> body);

}  // namespace warpscope
