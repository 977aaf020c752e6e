#pragma once

#include "base/basics.h"

namespace warpscope::nvidia {

// Catches the next call of a function in another library, however the caller found its address. It overwrites the
// function's first instruction with a jump, so the function cannot run until the trap has been removed.
class CallTrap {
 public:
  // It runs on the calling thread before the function does, and must remove the trap.
  using Handler = void (*)(CallTrap&) noexcept;

  // Throws Error if the code cannot be changed. A thread may still be on its way through a trap that has been removed,
  // so a trap must live for good.
  CallTrap(Address function, Handler handler);
  CallTrap(const CallTrap&) = delete;
  CallTrap& operator=(const CallTrap&) = delete;

  // Thread-safe, and it may be called again.
  void remove() const noexcept;

  [[nodiscard]] Address function() const { return function_; }
  void fire() noexcept { handler_(*this); }

 private:
  Address function_;
  Handler handler_;
  std::uint64_t first_bytes_ = 0;
};

}  // namespace warpscope::nvidia
