#include "base/threads.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

namespace warpscope {

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&all, fault);
  pthread_sigmask(SIG_BLOCK, &all, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

std::jthread start_quiet_thread(std::function<void(std::stop_token)> body) {
  const SignalsBlocked blocked;
  return std::jthread(std::move(body));
}

bool sleep_unless_stopped(const std::stop_token& stop, Duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

// glibc 2.28 has no gettid.
std::uint64_t thread_id() { return static_cast<std::uint64_t>(syscall(SYS_gettid)); }

}  // namespace warpscope
