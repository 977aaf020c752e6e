#include "base/threads.h"

#include <csignal>

namespace warpscope {

std::jthread start_quiet_thread(std::function<void(std::stop_token)> body) {
  // A thread inherits its creator's mask, which is put back even if no thread can be started.
  struct BlockedSignals {
    BlockedSignals() {
      sigset_t blocked;
      sigfillset(&blocked);
      sigdelset(&blocked, SIGSEGV);  // The host fence needs it.
      pthread_sigmask(SIG_SETMASK, &blocked, &before);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    sigset_t before{};
  };
  const BlockedSignals blocked;
  return std::jthread(std::move(body));
}

}  // namespace warpscope
