#pragma once

#include <map>
#include <span>
#include <string>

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

// One executable segment of a binary that the process has loaded.
struct LoadedCode {
  std::string path;
  Address base = 0;
  Address start = 0;
  Address end = 0;
};

// Tells who calls the driver. Calls are serialised by the caller.
class DriverCallers {
 public:
  // The executable or library that made the driver call which the calling thread is in, by way of the CUDA runtime or
  // not. Empty if the stack does not show it.
  std::string binary_calling_driver();

 private:
  std::vector<LoadedCode> binaries_;
  std::uint64_t loads_and_unloads_ = 0;  // When that list was made.
};

// Each address as a place in its binary, for the launcher to look up. Those in CUDA's libraries, the C and C++
// libraries and the collector are left out.
std::vector<Frame> frames_at(std::span<const Address> addresses);

}  // namespace warpscope
