#pragma once

#include <csignal>
#include <functional>
#include <thread>

#include "base/basics.h"

namespace warpscope {

// Holds back the program's signals from this thread, and from those that are started while this lives, which inherit
// the mask. Faults are let through: a program may handle its own, and a blocked one would end it.
class SignalsBlocked {
 public:
  SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

 private:
  sigset_t before_{};
};

std::jthread start_quiet_thread(std::function<void(std::stop_token)> body);

// Returns false if it was woken by a request to stop.
bool sleep_unless_stopped(const std::stop_token& stop, Duration time);

// As the kernel numbers it.
std::uint64_t thread_id();

}  // namespace warpscope
