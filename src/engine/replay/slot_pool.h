#pragma once

#include <array>
#include <map>

#include "engine/core/device.h"

namespace warpscope {

// Room for copies of blocks, cut from large slabs: on the device while at most half of its free memory is taken, then
// on the host under the same rule.
class SlotPool {
 public:
  struct Slot {
    Address address = 0;
    std::uint64_t capacity = 0;
    Tier tier = Tier::kDevice;
  };

  explicit SlotPool(Device& device) : device_(device) {}
  SlotPool(const SlotPool&) = delete;
  SlotPool& operator=(const SlotPool&) = delete;
  ~SlotPool();

  // One slot for each size, or an Error that says how much room is lacking.
  std::vector<Slot> take(std::span<const std::uint64_t> sizes);
  void give_back(const Slot& slot) { stock(slot.tier).free[slot.capacity].push_back(slot.address); }

  // No slot of the tier may be in use.
  void release(Tier tier);
  [[nodiscard]] const std::vector<Span>& slabs(Tier tier) const {
    return stocks_.at(static_cast<std::size_t>(tier)).slabs;
  }

 private:
  struct Stock {
    std::vector<Span> slabs;
    std::uint64_t held_bytes = 0;
    Span uncut;
    std::map<std::uint64_t, std::vector<Address>> free;  // By capacity.
  };

  Stock& stock(Tier tier) { return stocks_.at(static_cast<std::size_t>(tier)); }
  std::optional<Slot> reuse(std::uint64_t capacity);
  std::uint64_t allowance(Tier tier);
  bool grow(Tier tier, std::uint64_t least_bytes, std::uint64_t wanted_bytes);

  Device& device_;
  std::array<Stock, 2> stocks_;
};

}  // namespace warpscope
