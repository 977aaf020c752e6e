#include "run/signal_watch.h"

#include <array>
#include <cstring>

namespace warpscope::run {

SignalWatch::SignalWatch(int extra_signal) {
  sigemptyset(&awaited_);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGCHLD, SIGPIPE, SIGUSR1, SIGUSR2, SIGXFSZ})
    sigaddset(&awaited_, signal);
  struct sigaction on_hangup {};
  sigaction(SIGHUP, nullptr, &on_hangup);
  const bool is_under_nohup = on_hangup.sa_handler == SIG_IGN;
  if (!is_under_nohup) sigaddset(&awaited_, SIGHUP);
  if (extra_signal != 0) sigaddset(&awaited_, extra_signal);
  pthread_sigmask(SIG_BLOCK, &awaited_, &mask_before_);
}

SignalWatch::~SignalWatch() {
  const timespec no_wait{};
  while (sigtimedwait(&awaited_, nullptr, &no_wait) > 0) {
  }
  pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

std::optional<SignalWatch::Signal> SignalWatch::wait(Duration longest) {
  const timespec timeout{0, std::chrono::nanoseconds(longest).count()};
  siginfo_t info{};
  const int signal = sigtimedwait(&awaited_, &info, &timeout);
  // The last two come from writes of our own, which fail with an error too.
  if (signal <= 0 || signal == SIGCHLD || signal == SIGPIPE || signal == SIGXFSZ) return std::nullopt;
  return Signal{signal, info.si_code == SI_KERNEL};
}

std::string signal_name(int signal) {
  // By Linux's numbers. glibc 2.28 has no function for these.
  constexpr std::array<const char*, 31> kNames = {"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                                                  "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                                                  "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                                                  "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
  return signal >= 1 && signal <= std::ssize(kNames) ? std::string("SIG") + kNames.at(signal - 1)
                                                     : std::to_string(signal);
}

}  // namespace warpscope::run
