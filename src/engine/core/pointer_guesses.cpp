#include "engine/core/pointer_guesses.h"

namespace warpscope {
namespace {
constexpr std::uint64_t kLeastMargin = 64 * kMiB;
constexpr std::uint64_t kMarginOfLowMemory = 4096;
constexpr Address kHighestLikelyPointer = Address{1} << 48U;
constexpr std::uint64_t kElementBytes[] = {1, 2, 4, 8, 16};

std::optional<std::int64_t> value_of(const KernelWork& kernel, const KernelFunction::Parameter& parameter) {
  if (std::uint64_t{parameter.offset} + parameter.bytes > kernel.arguments.size()) return std::nullopt;
  const auto read = [&](auto value) {
    std::memcpy(&value, &kernel.arguments[parameter.offset], sizeof value);
    return std::int64_t{value};
  };
  if (parameter.bytes == sizeof(std::int32_t)) return read(std::int32_t{});
  if (parameter.bytes == sizeof(std::int64_t)) return read(std::int64_t{});
  return std::nullopt;
}

// On each side, the nearest region, and the nearest that is not the device's own.
void add_neighbours(const MemoryMap& memory, const Device& device, Address stray, std::vector<Address>& found) {
  const auto add_from = [&](auto first, auto last) {
    if (first != last) found.push_back(first->first);
    const auto other =
        std::find_if(first, last, [&](const auto& entry) { return !entry.second.is_private_to(device); });
    if (other != last) found.push_back(other->first);
  };
  const MemoryMap::Regions& regions = memory.regions();
  const auto above = regions.upper_bound(stray);
  add_from(above, regions.end());
  add_from(std::make_reverse_iterator(above), regions.rend());
}
}  // namespace
Span surroundings_of(const MemoryMap& memory, MemoryMap::Regions::const_iterator region) {
  const Span span = region->second.span;
  const std::uint64_t margin =
      span.address < kLowestLikelyPointer ? kMarginOfLowMemory : std::max(kLeastMargin, span.bytes);
  Address low = span.address - std::min(margin, span.address - 1);
  Address high = span.end() + margin;
  // A word in a neighbour, or at its end, has that for its explanation.
  if (region != memory.regions().begin()) low = std::max(low, std::prev(region)->second.span.end() + 1);
  if (std::next(region) != memory.regions().end()) high = std::min(high, std::next(region)->first);
  low = std::min(low, span.address);
  high = std::max(high, span.end() + 1);
  return {low, high - low};
}

std::vector<Address> indirect_addresses(const MemoryMap& memory, const Device& device, const KernelWork& kernel) {
  std::vector<Address> pointers;
  std::vector<std::int64_t> integers;
  for (const KernelFunction::Parameter& parameter : kernel.function->parameters) {
    const std::optional<std::int64_t> value = value_of(kernel, parameter);
    if (!value) continue;
    const auto word = static_cast<Address>(*value);
    if (parameter.may_be_pointer && word >= kLowestLikelyPointer && word < kHighestLikelyPointer) {
      pointers.push_back(word);
    } else {
      integers.push_back(*value);
    }
  }

  std::vector<Address> found;
  for (const Address pointer : pointers) {
    const bool is_stray = memory.find(pointer) == nullptr && memory.find(pointer - 1) == nullptr;
    if (is_stray) add_neighbours(memory, device, pointer, found);
    for (const std::int64_t index : integers) {
      for (const std::uint64_t bytes : kElementBytes) {
        const Region* region = memory.find(pointer + static_cast<Address>(index) * bytes);
        if (region != nullptr && (is_stray || !region->is_private_to(device))) found.push_back(region->span.address);
      }
    }
  }
  return found;
}

}  // namespace warpscope
