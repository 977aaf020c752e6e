#pragma once

#include <csignal>
#include <optional>
#include <string>

#include "base/basics.h"

namespace warpscope::run {

// Holds back the signals that would end the launcher while it lives, so that none but SIGKILL can lose a report.
class SignalWatch {
 public:
  struct Signal {
    int number = 0;
    bool reached_all_processes = false;  // A terminal sends its signals to the whole process group.
  };

  // Also waits for `extra_signal`, unless that is 0.
  explicit SignalWatch(int extra_signal);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  // Drops the signals that are still pending.
  ~SignalWatch();

  // Returns early, with nothing, when a child ends. `longest` is under a second.
  std::optional<Signal> wait(Duration longest);

 private:
  sigset_t awaited_{};
  sigset_t mask_before_{};
};

// "SIGINT", or the number of a signal that has no name.
std::string signal_name(int signal);

}  // namespace warpscope::run
