#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "base/basics.h"

namespace warpscope {

// The lock on all of the collector's state, and a count of the driver calls under way that submit work or change
// memory.
//
// A call takes the lock to enter and to leave, but not while the driver runs it: a blocking copy must not hold up the
// launch, from another thread, that it waits for. Holding the lock with no call under way is exclusive access.
//
// Any function that takes a `Gate::Lock&` may let go of it for a while, so look at shared state again after calling
// one. A function that does not take it never lets go.
class Gate {
 public:
  using Lock = std::unique_lock<std::mutex>;
  // Thrown from a wait that `cancel_waits` has ended.
  struct Cancelled {};

  // For a new call. Waits behind a drain, so that busy threads cannot starve it.
  Lock enter() {
    Lock lock(mutex_);
    changed_.wait(lock, [this] { return is_open(); });
    return lock;
  }
  // For a call that is ending, which a drain may be waiting for.
  Lock resume() { return Lock(mutex_); }

  // The rest need the lock.

  void call_started() { ++calls_; }
  // Keeps all other calls out until the one that is about to start has ended. The gate must have been drained.
  void reserve_for_next_call() { reserved_ = true; }
  void call_ended();
  [[nodiscard]] bool has_calls() const { return calls_ > 0; }

  // Waits until no call is under way. Returns false if the limit passes first.
  bool drain(Lock& lock, Duration limit);
  // Lets other threads run for a while.
  void pause(Lock& lock, Duration time);
  // Whether a thread is in `drain` or `pause`, and so in the middle of a mode's function.
  [[nodiscard]] bool has_waiters() const { return waiters_ > 0; }
  // Makes those threads unwind, since what they were doing has been given up.
  void cancel_waits();

 private:
  [[nodiscard]] bool is_open() const { return !draining_ && !reserved_; }
  bool wait(Lock& lock, std::optional<Duration> limit, const std::function<bool()>& is_done);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t calls_ = 0;
  std::size_t waiters_ = 0;
  std::uint64_t cancellations_ = 0;
  bool draining_ = false;
  bool reserved_ = false;
};

}  // namespace warpscope
