#pragma once

#include <cstring>

#include "engine/core/memory_map.h"

// Which words may be pointers, and where to. Like a conservative garbage collector, these lean to yes: a false alarm
// only sends a launch to the runner, while a missed pointer would let a replay write what the host can see.
namespace warpscope {

// Below this, a word is far more often a size than an address.
constexpr Address kLowestLikelyPointer = Address{1} << 32U;

// The addresses from which a kernel is taken to reach a region that is not its own. They include its end, and the free
// addresses near it, where the pointers of arrays lie whose indices do not start at 0.
Span surroundings_of(const MemoryMap& memory, MemoryMap::Regions::const_iterator region);

// Calls `visit` with the word at every `stride`-th offset.
template <class Visit>
void for_each_word(std::span<const std::uint8_t> bytes, std::size_t stride, Visit visit) {
  for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += stride) {
    Address word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    visit(word);
  }
}

// Addresses that a kernel may get to, though no word of its arguments lies near them:
//   - the regions on each side of a pointer parameter that points into none, and
//   - memory that is not its own, where a pointer parameter indexed by an integer parameter lands in it.
std::vector<Address> indirect_addresses(const MemoryMap& memory, const Device& device, const KernelWork& kernel);

}  // namespace warpscope
