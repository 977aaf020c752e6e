#pragma once

#include "engine/core/ordinary_memory.h"

namespace warpscope {

// A set of flags: the kinds of memory, other than the GPU's own, that some work may get to.
struct Reach {
  static constexpr std::uint32_t kHost = 1;
  static constexpr std::uint32_t kShared = 2;
  static constexpr std::uint32_t kOrdinary = 4;
};

// Tells whether work may get to visible memory, which is what the host, another process or an adapter can see. An
// allocation that holds a pointer to such memory passes that reach on to every kernel that is given the allocation.
class ReachFinder {
 public:
  explicit ReachFinder(const MemoryMap& memory) : memory_(memory) {}

  // Whether any such memory exists, so that a kernel which hides a pointer could get to it.
  bool can_address_visible_memory(const Device& device) {
    return device.reaches_ordinary_memory() || !targets(device).empty();
  }

  // Finds the stored pointers. The context must be idle. Only the GPU's own memory is read.
  void trace_pointers(Device& device);

  std::uint32_t of_address(const Device& device, Address address);
  std::uint32_t of_kernel(const Device& device, const KernelWork& kernel);
  // What the pointers in some uploaded data lead to.
  std::uint32_t of_data(const Device& device, std::span<const std::uint8_t> bytes, OrdinaryMemory& ordinary);

 private:
  const std::vector<PointerTarget>& targets(const Device& device);
  bool note_held(const std::vector<Span>& scanned, const PointerScan& scan);

  const MemoryMap& memory_;
  std::map<Address, std::uint32_t> held_;  // The reach of the pointers in a region, by its start.

  // The addresses that give a reach, as seen from one context at one version of the map.
  std::vector<PointerTarget> targets_;
  std::map<Handle, std::uint32_t> module_reach_;
  std::optional<std::pair<Handle, std::uint64_t>> targets_for_;
};

}  // namespace warpscope
