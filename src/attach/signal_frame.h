#pragma once

#include <sys/user.h>

#include <span>

#include "base/basics.h"

// The frame that the x86-64 kernel puts on a stack for a signal handler, and that rt_sigreturn restores a thread from.
namespace warpscope::attach {

struct ThreadState {
  user_regs_struct registers{};
  Bytes extended;  // The vector registers and the like, as XSAVE lays them out.
  std::uint64_t blocked_signals = 0;
};

struct SignalFrame {
  Address address = 0;  // The stack pointer for a function that is to return through it.
  Bytes content;
};

// A frame that ends at or below `top`, and restores `state`.
SignalFrame make_signal_frame(const ThreadState& state, Address top, Address signal_return);

// Whether this part of a stack, which begins at `address`, holds such a frame.
bool holds_signal_frame(std::span<const Address> stack, Address address);

}  // namespace warpscope::attach
