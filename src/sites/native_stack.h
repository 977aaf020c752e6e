#pragma once

#include <map>
#include <span>

#include "base/basics.h"
#include "model/call_site.h"

namespace warpscope {

// Reads the stacks of the program's threads. Calls are serialised by the caller.
class NativeStacks {
 public:
  struct Stack {
    std::vector<Address> addresses;
    std::vector<Address> places;  // Where each lies on the stack.
  };

  // The return addresses of the calling thread, the innermost first. They hold until the next call.
  const std::vector<Address>& current();

 private:
  std::multimap<Address, Stack> known_;  // By the address of the innermost frame.
  Stack unwound_;
};

// Each address as a place in its binary, for the launcher to look up. Those in CUDA's libraries, the C and C++
// libraries and the collector are left out.
std::vector<Frame> frames_at(std::span<const Address> addresses);

}  // namespace warpscope
