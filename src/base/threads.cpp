#include "base/threads.h"

namespace warpscope {

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

std::jthread start_quiet_thread(std::function<void(std::stop_token)> body) {
  const SignalsBlocked blocked;
  return std::jthread(std::move(body));
}

}  // namespace warpscope
