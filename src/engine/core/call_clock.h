#pragma once

#include <atomic>

#include "base/basics.h"

namespace warpscope {

// Keeps the time between the program's launches, copies and waits. The dispatcher sets it outside the gate, so that a
// wait for the collector is never taken for the program's own work. Thread-safe, with no lock.
class CallClock {
 public:
  static constexpr Clock::time_point kInCall = Clock::time_point::max();

  struct Stretch {
    Clock::time_point start;
    Clock::time_point end;

    [[nodiscard]] Duration length() const { return end - std::min(start, end); }
  };

  void call_began(Clock::time_point now) { ended_by_this_thread = {between_calls_since_.exchange(kInCall), now}; }
  void call_ended() { between_calls_since_ = Clock::now(); }
  // kInCall during one.
  [[nodiscard]] Clock::time_point between_calls_since() const { return between_calls_since_; }
  // What came before the call that this thread is making.
  [[nodiscard]] static Stretch stretch_before_call() { return ended_by_this_thread; }

  // The thread that has last entered one of the driver's calls to take or free memory, while it is in there. Otherwise
  // 0.
  std::atomic<std::uint64_t> allocating_thread = 0;

 private:
  static inline thread_local Stretch ended_by_this_thread;
  std::atomic<Clock::time_point> between_calls_since_ = kInCall;
};

}  // namespace warpscope
