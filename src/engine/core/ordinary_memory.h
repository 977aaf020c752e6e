#pragma once

#include "engine/core/memory_map.h"

namespace warpscope {

struct Mapping {
  Span span;
  bool is_readable = false;
  bool is_shared = false;  // Another process may map the same pages, as with a file in /dev/shm.
};

// All of this process's, in order.
std::vector<Mapping> read_mappings();

// The host memory that CUDA did not allocate or register, such as malloc's, as it is now. It matters only on a GPU that
// can reach it.
class OrdinaryMemory {
 public:
  explicit OrdinaryMemory(const MemoryMap& memory) : memory_(memory) {}

  // The process's readable mappings, in order.
  const std::vector<Span>& mappings();
  // The mapping that the address lies in, unless CUDA knows the address.
  std::optional<Span> mapping_at(Address address);
  // Those of a kernel's pointer parameters, and of the likely pointers among its other arguments, that lead here.
  std::vector<Address> given_to(const KernelWork& kernel);

 private:
  const MemoryMap& memory_;
  std::optional<std::vector<Span>> mappings_;  // Read at first need, since that takes a millisecond.
};

// Reads memory that may be unmapped meanwhile. What cannot be read is left as it was in `into`.
void read_ordinary_memory(Address address, std::span<std::uint8_t> into);

}  // namespace warpscope
