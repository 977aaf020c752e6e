#include "engine/core/memory_map.h"

#include <algorithm>
#include <cstring>

namespace warpscope {

void MemoryMap::add(const Region& region) {
  if (region.span.bytes == 0) return;
  remove_within(region.span);
  entries_[region.span.address] = {region};
}

MemoryMap::Entries::iterator MemoryMap::first_ending_after(Address address) {
  const auto next = entries_.upper_bound(address);
  const bool inside = next != entries_.begin() && std::prev(next)->second.region.span.contains(address);
  return inside ? std::prev(next) : next;
}

void MemoryMap::remove_within(Span span) {
  entries_.erase(first_ending_after(span.address), entries_.lower_bound(span.end()));
  targets_context_.reset();
}

void MemoryMap::remove_if(const std::function<bool(const Region&)>& doomed) {
  std::erase_if(entries_, [&](const auto& entry) { return doomed(entry.second.region); });
  targets_context_.reset();
}

void MemoryMap::share(Span span) {
  for (auto at = first_ending_after(span.address); at != entries_.end() && at->first < span.end(); ++at) {
    at->second.region.kind = MemoryKind::kShared;
  }
  targets_context_.reset();
}

void MemoryMap::expose(Address address) {
  const auto at = first_ending_after(address);
  if (at != entries_.end() && at->first <= address) at->second.region.exposed = true;
}

void MemoryMap::set_module(Address address, Handle module) {
  if (const auto at = entries_.find(address); at != entries_.end()) at->second.region.module = module;
  targets_context_.reset();
}

const Region* MemoryMap::find(Address address) const {
  const auto next = entries_.upper_bound(address);
  if (next == entries_.begin()) return nullptr;
  const Region& region = std::prev(next)->second.region;
  return region.span.contains(address) ? &region : nullptr;
}

void MemoryMap::remove_surfaces(Handle context_surface_or_array) {
  std::erase_if(surfaces_, [key = context_surface_or_array](const Surface& entry) {
    return entry.context == key || entry.surface == key || entry.array == key;
  });
}

void MemoryMap::remove_context(Handle context) {
  remove_if([&](const Region& region) { return region.context == context; });
  remove_surfaces(context);
  contexts_with_heap_.erase(context);
}

bool MemoryMap::is_private_to(const Device& device, const Region& region) {
  return region.kind == MemoryKind::kDevice && region.device == device.ordinal() &&
         (region.context == 0 || region.context == device.context());
}

const std::vector<PointerTarget>& MemoryMap::targets(const Device& device) {
  if (targets_context_ == device.context()) return targets_;
  targets_.clear();
  module_reach_.clear();
  for (const auto& [address, entry] : entries_) {
    const Region& region = entry.region;
    std::uint32_t marks = entry.holds;
    if (!is_private_to(device, region)) marks |= region.kind == MemoryKind::kHost ? Reach::kHost : Reach::kShared;
    if (marks == 0) continue;
    targets_.push_back({region.span, marks});
    if (region.module != 0) module_reach_[region.module] |= marks;
  }
  targets_context_ = device.context();
  return targets_;
}

void MemoryMap::trace_pointers(Device& device) {
  for (auto& [address, entry] : entries_) entry.holds = 0;
  targets_context_.reset();
  // Each round follows one more link of a chain of pointers.
  for (bool grew = true; grew && !targets(device).empty();) {
    std::vector<Span> scanned = private_spans(device);
    const std::vector<Span> exposed = exposed_spans();
    scanned.insert(scanned.end(), exposed.begin(), exposed.end());
    const PointerScan scan = device.find_pointers(scanned, targets_);

    grew = false;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
      Entry& entry = entries_.at(scanned[index].address);
      grew = grew || (scan.marks[index] & ~entry.holds) != 0;
      entry.holds |= scan.marks[index];
    }
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (scan.found[index] != 0) expose(targets_[index].span.address);
    }
    grew = grew || exposed_spans().size() != exposed.size();
    targets_context_.reset();
  }
}

std::uint32_t MemoryMap::reach(const Device& device, Address address) {
  const std::vector<PointerTarget>& all = targets(device);
  const auto next = std::ranges::upper_bound(all, address, {}, [](const PointerTarget& at) { return at.span.address; });
  if (next == all.begin() || !std::prev(next)->span.contains(address)) return 0;
  return static_cast<std::uint32_t>(std::prev(next)->marks);
}

std::uint32_t MemoryMap::reach(const Device& device, std::span<const std::uint8_t> bytes, std::size_t stride) {
  const std::vector<PointerTarget>& all = targets(device);
  if (all.empty()) return 0;
  const Span bounds{all.front().span.address, all.back().span.end() - all.front().span.address};
  std::uint32_t marks = 0;
  for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += stride) {
    Address word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (!bounds.contains(word)) continue;
    const std::uint32_t found = reach(device, word);
    if (found != 0) expose(word);
    marks |= found;
  }
  return marks;
}

std::uint32_t MemoryMap::reach(const Device& device, const KernelWork& kernel) {
  const std::uint32_t by_arguments = reach(device, kernel.arguments, 1);
  const auto by_variables = module_reach_.find(kernel.function->module);
  return by_arguments | (by_variables == module_reach_.end() ? 0 : by_variables->second);
}

bool MemoryMap::has_shared() const {
  return std::ranges::any_of(entries_,
                             [](const auto& entry) { return entry.second.region.kind == MemoryKind::kShared; });
}

std::vector<Span> MemoryMap::private_spans(const Device& device) const {
  std::vector<Span> spans;
  for (const auto& [address, entry] : entries_) {
    if (is_private_to(device, entry.region)) spans.push_back(entry.region.span);
  }
  return spans;
}

std::vector<Span> MemoryMap::exposed_spans() const {
  std::vector<Span> spans;
  for (const auto& [address, entry] : entries_) {
    if (entry.region.kind == MemoryKind::kHost && entry.region.exposed) spans.push_back(entry.region.span);
  }
  return spans;
}

std::vector<Span> MemoryMap::exposed_pages() const {
  std::vector<Span> pages;
  for (const Span& span : exposed_spans()) {
    if (const Span& own = find(span.address)->host_pages; own.bytes > 0) pages.push_back(own);
  }
  return pages;
}

std::vector<Handle> MemoryMap::arrays(const Device& device) const {
  std::vector<Handle> found;
  for (const Surface& entry : surfaces_) {
    if (entry.context == device.context() && std::ranges::count(found, entry.array) == 0) found.push_back(entry.array);
  }
  return found;
}

}  // namespace warpscope
