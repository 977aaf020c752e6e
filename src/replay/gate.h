#pragma once

#include <condition_variable>
#include <mutex>

#include "base/basics.h"

namespace warpscope {

// The lock on all replay state, and a count of the driver calls under way that submit work or change memory.
//
// A call takes the lock to enter and to leave, but not while the driver runs it: a blocking copy must not hold up the
// launch, from another thread, that it waits for. Holding the lock with no call under way is exclusive access.
class Gate {
 public:
  using Lock = std::unique_lock<std::mutex>;

  // For a new call. Waits behind a drain, so that busy threads cannot starve it.
  Lock enter() {
    Lock lock(mutex_);
    changed_.wait(mutex_, [this] { return is_open(); });
    return lock;
  }
  // For a call that is ending, which a drain may be waiting for.
  Lock resume() { return Lock(mutex_); }

  // The rest need the lock.
  void call_started() { ++calls_; }
  // Keeps all other calls out until the one that is about to start has ended. The gate must have been drained.
  void reserve_for_next_call() { reserved_ = true; }
  void call_ended() {
    reserved_ = false;
    --calls_;
    changed_.notify_all();
  }

  // Waits until no call is under way. Other threads run meanwhile, so look at shared state again afterwards.
  bool drain(Duration limit) {
    changed_.wait(mutex_, [this] { return is_open(); });
    draining_ = true;
    const bool drained = changed_.wait_for(mutex_, limit, [this] { return calls_ == 0; });
    draining_ = false;
    changed_.notify_all();
    return drained;
  }

  // Lets other threads run for a while.
  void pause(Duration time) {
    changed_.wait_for(mutex_, time, [] { return false; });
    changed_.wait(mutex_, [this] { return is_open(); });
  }

 private:
  [[nodiscard]] bool is_open() const { return !draining_ && !reserved_; }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t calls_ = 0;
  bool draining_ = false;
  bool reserved_ = false;
};

}  // namespace warpscope
