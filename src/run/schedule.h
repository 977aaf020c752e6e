#pragma once

#include <optional>

#include "base/basics.h"

namespace warpscope::run {

// When to collect, and when to stop the program.
struct Schedule {
  std::optional<Duration> delay;
  std::optional<Duration> duration;
  bool kill = false;
  // For a caller with one thread that stands in for the program, as the command does: signals that come during the run
  // are passed on to the program. Otherwise the caller's signals are left alone.
  bool handles_signals = false;
  int toggle_signal = 0;  // Starts and ends collections. It needs `handles_signals`.
};

}  // namespace warpscope::run
