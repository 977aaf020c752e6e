#include "engine/core/memory_map.h"

namespace warpscope {

void MemoryMap::add(const Region& region) {
  if (region.span.bytes == 0) return;
  remove_within(region.span);
  regions_[region.span.address] = region;
}

MemoryMap::Regions::iterator MemoryMap::first_ending_after(Address address) {
  const auto next = regions_.upper_bound(address);
  const bool inside = next != regions_.begin() && std::prev(next)->second.span.contains(address);
  return inside ? std::prev(next) : next;
}

void MemoryMap::remove_within(Span span) {
  const auto first = first_ending_after(span.address);
  const auto last = regions_.lower_bound(span.end());
  for (auto gone = first; on_removal && gone != last; ++gone) on_removal(gone->second);
  regions_.erase(first, last);
  ++version_;
}

void MemoryMap::remove_if(const std::function<bool(const Region&)>& doomed) {
  std::erase_if(regions_, [&](const auto& entry) {
    const bool goes = doomed(entry.second);
    if (goes && on_removal) on_removal(entry.second);
    return goes;
  });
  ++version_;
}

void MemoryMap::share(Span span) {
  for (auto at = first_ending_after(span.address); at != regions_.end() && at->first < span.end(); ++at) {
    at->second.kind = MemoryKind::kShared;
  }
  ++version_;
}

void MemoryMap::set_module(Address address, Handle module) {
  if (const auto at = regions_.find(address); at != regions_.end()) at->second.module = module;
  ++version_;
}

const Region* MemoryMap::find(Address address) const {
  const auto next = regions_.upper_bound(address);
  if (next == regions_.begin()) return nullptr;
  const Region& region = std::prev(next)->second;
  return region.span.contains(address) ? &region : nullptr;
}

bool MemoryMap::has_shared() const {
  return std::ranges::any_of(regions_, [](const auto& entry) { return entry.second.kind == MemoryKind::kShared; });
}

std::vector<Span> MemoryMap::private_spans(const Device& device) const {
  std::vector<Span> spans;
  for (const auto& [address, region] : regions_) {
    if (region.is_private_to(device)) spans.push_back(region.span);
  }
  return spans;
}

void MemoryMap::remove_texture(Handle context, Handle handle, bool is_surface) {
  std::erase_if(textures_[context],
                [&](const Texture& each) { return each.handle == handle && each.is_surface == is_surface; });
}

void MemoryMap::remove_array(Handle array) {
  for (auto& [context, textures] : textures_)
    std::erase_if(textures, [&](const Texture& each) { return each.array == array; });
}

std::span<const Texture> MemoryMap::textures(const Device& device) const {
  const auto found = textures_.find(device.context());
  return found != textures_.end() ? std::span(found->second) : std::span<const Texture>();
}

std::vector<Handle> MemoryMap::arrays(const Device& device) const {
  std::vector<Handle> found;
  for (const Texture& each : textures(device)) {
    if (each.is_surface && std::ranges::count(found, each.array) == 0) found.push_back(each.array);
  }
  return found;
}

bool MemoryMap::can_copy(const Texture& texture, const Device& device) const {
  const Region* region = find(texture.memory.address);
  return !texture.description.empty() && (texture.array != 0 || (region != nullptr && region->is_private_to(device)));
}

void MemoryMap::remove_context(Handle context) {
  remove_if([&](const Region& region) { return region.context == context; });
  textures_.erase(context);
  contexts_with_heap_.erase(context);
}

}  // namespace warpscope
