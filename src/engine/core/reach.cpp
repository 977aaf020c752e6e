#include "engine/core/reach.h"

#include "engine/core/pointer_guesses.h"

namespace warpscope {

const std::vector<PointerTarget>& ReachFinder::targets(const Device& device) {
  const std::pair wanted(device.context(), memory_.version());
  if (targets_for_ == wanted) return targets_;
  targets_.clear();
  module_reach_.clear();
  for (auto at = memory_.regions().begin(); at != memory_.regions().end(); ++at) {
    const Region& region = at->second;
    const auto held = held_.find(at->first);
    std::uint32_t marks = held != held_.end() ? held->second : 0;
    if (!region.is_private_to(device)) marks = region.kind == MemoryKind::kHost ? Reach::kHost : Reach::kShared;
    if (marks == 0) continue;
    const Span around = surroundings_of(memory_, at);
    const Address low = std::max(around.address, targets_.empty() ? 0 : targets_.back().span.end());
    targets_.push_back({{low, around.end() - low}, marks});
    if (region.module != 0) module_reach_[region.module] |= marks;
  }
  targets_for_ = wanted;
  return targets_;
}

// Returns whether any region's reach grew.
bool ReachFinder::note_held(const std::vector<Span>& scanned, const PointerScan& scan) {
  bool grew = false;
  for (std::size_t index = 0; index < scanned.size(); ++index) {
    if (scan[index] == 0) continue;
    std::uint32_t& held = held_[scanned[index].address];
    if ((scan[index] & ~held) != 0) grew = true;
    held |= scan[index];
  }
  if (grew) targets_for_.reset();
  return grew;
}

void ReachFinder::trace_pointers(Device& device) {
  held_.clear();
  targets_for_.reset();
  const std::vector<Span> scanned = memory_.private_spans(device);
  if (device.reaches_ordinary_memory()) {
    OrdinaryMemory ordinary(memory_);
    std::vector<PointerTarget> mappings;
    for (const Span& mapping : ordinary.mappings()) {
      if (mapping.address >= kLowestLikelyPointer) mappings.push_back({mapping, Reach::kOrdinary});
    }
    note_held(scanned, device.find_pointers(scanned, mappings));
  }
  // Each round follows one more link of a chain of pointers.
  for (bool grew = true; grew && !targets(device).empty();)
    grew = note_held(scanned, device.find_pointers(scanned, targets_));
}

std::uint32_t ReachFinder::of_address(const Device& device, Address address) {
  const std::vector<PointerTarget>& all = targets(device);
  if (all.empty() || address < all.front().span.address || address >= all.back().span.end()) return 0;
  const auto next = std::ranges::upper_bound(all, address, {}, [](const PointerTarget& at) { return at.span.address; });
  return std::prev(next)->span.contains(address) ? static_cast<std::uint32_t>(std::prev(next)->marks) : 0;
}

std::uint32_t ReachFinder::of_kernel(const Device& device, const KernelWork& kernel) {
  std::uint32_t reach = 0;
  if (device.reaches_ordinary_memory() && !OrdinaryMemory(memory_).given_to(kernel).empty()) reach = Reach::kOrdinary;
  if (targets(device).empty()) return reach;
  // A packed struct can hold a pointer at any offset.
  for_each_word(kernel.arguments, 1, [&](Address word) { reach |= of_address(device, word); });
  for (const Address address : indirect_addresses(memory_, device, kernel)) reach |= of_address(device, address);
  const auto by_variables = module_reach_.find(kernel.function->module);
  return by_variables == module_reach_.end() ? reach : reach | by_variables->second;
}

std::uint32_t ReachFinder::of_data(const Device& device, std::span<const std::uint8_t> bytes,
                                   OrdinaryMemory& ordinary) {
  const bool minds_ordinary = device.reaches_ordinary_memory();
  if (targets(device).empty() && !minds_ordinary) return 0;
  const Span bounds = targets_.empty() ? Span{}
                                       : Span{targets_.front().span.address,
                                              targets_.back().span.end() - targets_.front().span.address};
  std::uint32_t reach = 0;
  for_each_word(bytes, sizeof(Address), [&](Address word) {
    if (bounds.contains(word)) reach |= of_address(device, word);
    if (minds_ordinary && word >= kLowestLikelyPointer && ordinary.mapping_at(word)) reach |= Reach::kOrdinary;
  });
  return reach;
}

}  // namespace warpscope
