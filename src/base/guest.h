#pragma once

#include <functional>

namespace warpscope {

// Runs our work on one of the program's threads, and leaves that thread as it was. The work gets the default
// floating-point state, and a stack of our own if the thread's is short. The program keeps its floating-point state and
// its errno. Signals wait until the work is done, because a handler could otherwise see memory that a replay has
// rewound, or wait for a lock that the work holds. The work must stay on the thread, because the driver keeps streams
// and contexts for each thread.
//
// `work` must not throw. Returns false, without running it, if there is no memory for a stack.
bool run_as_guest(const std::function<void()>& work) noexcept;

}  // namespace warpscope
