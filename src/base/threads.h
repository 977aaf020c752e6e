#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace warpscope {

// A thread inherits its creator's signal mask. Those that are started while this lives take none of the program's
// signals.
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

}  // namespace warpscope
