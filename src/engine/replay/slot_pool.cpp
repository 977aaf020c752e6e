#include "engine/replay/slot_pool.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

constexpr std::uint64_t kSmallestSlot = 256;
constexpr std::uint64_t kSlabStep = 2 * kMiB;
constexpr std::uint64_t kLargestSlab = 4 * kGiB;

}  // namespace

SlotPool::~SlotPool() {
  release(Tier::kDevice);
  release(Tier::kHost);
}

void SlotPool::release(Tier tier) {
  for (const Span& slab : stock(tier).slabs) device_.free(tier, slab);
  stock(tier) = {};
}

std::optional<SlotPool::Slot> SlotPool::reuse(std::uint64_t capacity) {
  for (const Tier tier : {Tier::kDevice, Tier::kHost}) {
    Stock& from = stock(tier);
    if (std::vector<Address>& free = from.free[capacity]; !free.empty()) {
      const Slot slot{free.back(), capacity, tier};
      free.pop_back();
      return slot;
    }
    if (from.uncut.bytes >= capacity) {
      const Slot slot{from.uncut.address, capacity, tier};
      from.uncut = {slot.address + capacity, from.uncut.bytes - capacity};
      return slot;
    }
  }
  return std::nullopt;
}

std::uint64_t SlotPool::allowance(Tier tier) {
  const std::uint64_t held = stock(tier).held_bytes;
  const std::uint64_t share = (device_.spare_bytes(tier) + held) / 2;
  return share > held ? (share - held) / kSlabStep * kSlabStep : 0;
}

bool SlotPool::grow(Tier tier, std::uint64_t least_bytes, std::uint64_t wanted_bytes) {
  const std::uint64_t bytes = std::min({round_up(wanted_bytes, kSlabStep), kLargestSlab, allowance(tier)});
  const std::optional<Address> address = bytes >= least_bytes ? device_.allocate(tier, bytes) : std::nullopt;
  if (!address) return false;
  Stock& into = stock(tier);
  into.uncut = into.slabs.emplace_back(Span{*address, bytes});
  into.held_bytes += bytes;
  return true;
}

std::vector<SlotPool::Slot> SlotPool::take(std::span<const std::uint64_t> sizes) {
  std::vector<Slot> slots(sizes.size());
  std::uint64_t lacking = 0;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const std::uint64_t capacity = std::bit_ceil(std::max(sizes[index], kSmallestSlot));
    slots[index] = reuse(capacity).value_or(Slot{0, capacity});
    if (slots[index].address == 0) lacking += capacity;
  }

  try {
    const auto no_room = [&] {
      return MeasurementError({ReasonCode::kNoRoom,
                               "there is no room for a snapshot: it needs " + std::to_string(divide_up(lacking, kMiB)) +
                                   " MiB more, and takes at most half of the free GPU and host memory; "
                                   "--replay-mode application or step needs none"});
    };
    // Refuse before spilling tens of gigabytes in vain.
    if (lacking > 0 && lacking > allowance(Tier::kDevice) &&
        lacking > allowance(Tier::kDevice) + allowance(Tier::kHost)) {
      throw no_room();
    }
    for (Slot& slot : slots) {
      if (slot.address != 0) continue;
      std::optional<Slot> found = reuse(slot.capacity);
      if (!found && (grow(Tier::kDevice, slot.capacity, lacking) || grow(Tier::kHost, slot.capacity, lacking))) {
        found = reuse(slot.capacity);
      }
      if (!found) throw no_room();
      slot = *found;
      lacking -= slot.capacity;
    }
  } catch (...) {
    for (const Slot& slot : slots) {
      if (slot.address != 0) give_back(slot);
    }
    throw;
  }
  return slots;
}

}  // namespace warpscope
