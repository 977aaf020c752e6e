#pragma once

#include <set>

#include "engine/core/device.h"

namespace warpscope {

enum class MemoryKind : std::uint8_t {
  kDevice,
  kHost,    // Pinned or managed: the host uses it with no CUDA call.
  kShared,  // Another process, GPU or adapter may use it.
};

struct Region {
  Span span;
  MemoryKind kind = MemoryKind::kDevice;
  std::uint32_t device = 0;
  Handle context = 0;         // 0 for memory that belongs to the device: pools and virtual memory.
  Handle module = 0;          // Set for a module's variable.
  Tier tier = Tier::kDevice;  // Where a kernel finds it. Managed memory moves to the GPU.
  bool is_readable = true;    // Reading a multicast address faults, and reading a device's registers changes them.
  bool is_from_pool = false;  // From a stream-ordered pool of the driver's.

  // Only such memory is ever written by the collector.
  [[nodiscard]] bool is_private_to(const Device& user) const {
    return kind == MemoryKind::kDevice && device == user.ordinal() && (context == 0 || context == user.context());
  }
};

// The program's memory, as its driver calls have shown it. engine/core/reach.h says which of it a kernel can get to.
class MemoryMap {
 public:
  using Regions = std::map<Address, Region>;  // By their starts.

  // Hears of each region that goes, if it is set.
  std::function<void(const Region&)> on_removal;

  void add(const Region& region);
  void remove_if(const std::function<bool(const Region&)>& doomed);
  void remove_within(Span span);
  void remove(Address address) { remove_within({address, 1}); }
  void share(Span span);
  void set_module(Address address, Handle module);

  [[nodiscard]] const Region* find(Address address) const;
  [[nodiscard]] const Regions& regions() const { return regions_; }
  // It goes up with every change to the regions.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool has_shared() const;
  [[nodiscard]] std::vector<Span> private_spans(const Device& device) const;

  void add_texture(Handle context, Texture texture) { textures_[context].push_back(std::move(texture)); }
  void remove_texture(Handle context, Handle handle, bool is_surface);
  void remove_array(Handle array);
  [[nodiscard]] std::span<const Texture> textures(const Device& device) const;
  // The arrays that kernels can write.
  [[nodiscard]] std::vector<Handle> arrays(const Device& device) const;
  // Whether the runner can have the same texture, with the same content.
  [[nodiscard]] bool can_copy(const Texture& texture, const Device& device) const;

  // The device heap cannot be restored, so a context in which a kernel has called malloc is not replayed in place.
  void note_heap(Handle context) { contexts_with_heap_.insert(context); }
  [[nodiscard]] bool has_heap(const Device& device) const { return contexts_with_heap_.contains(device.context()); }

  void remove_context(Handle context);

 private:
  Regions::iterator first_ending_after(Address address);

  Regions regions_;
  std::uint64_t version_ = 0;
  std::map<Handle, std::vector<Texture>> textures_;  // By context.
  std::set<Handle> contexts_with_heap_;
};

}  // namespace warpscope
