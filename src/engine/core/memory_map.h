#pragma once

#include <functional>
#include <map>
#include <set>

#include "engine/core/device.h"

namespace warpscope {

enum class MemoryKind : std::uint8_t {
  kDevice,
  kHost,    // Pinned or managed: the host uses it with no CUDA call.
  kShared,  // Another process, GPU or adapter may write it. Never restored.
};

struct Region {
  Span span;
  MemoryKind kind = MemoryKind::kDevice;
  std::uint32_t device = 0;
  Handle context = 0;    // 0 for memory that belongs to the device: pools and virtual memory.
  Handle module = 0;     // Set for a module's variable.
  Span host_pages;       // The pages that can be fenced without stopping the host's use of anything else.
  bool exposed = false;  // Host memory that kernels use, or that the program has said they will.
};

// A set of flags.
struct Reach {
  static constexpr std::uint32_t kHost = 1;
  static constexpr std::uint32_t kShared = 2;
};

// The program's memory, and which of it a kernel can get to.
//
// Like a conservative garbage collector, it takes any word that points into a region for a pointer. An allocation
// that holds a pointer to host or shared memory passes that reach on to every kernel that is given the allocation.
class MemoryMap {
 public:
  void add(const Region& region);
  void remove_if(const std::function<bool(const Region&)>& doomed);
  void remove_within(Span span);
  void remove(Address address) { remove_within({address, 1}); }
  void share(Span span);
  void expose(Address address);
  void set_module(Address address, Handle module);
  [[nodiscard]] const Region* find(Address address) const;

  // Arrays that kernels can write, through a surface object.
  void add_surface(Handle context, Handle surface, Handle array) { surfaces_.push_back({context, surface, array}); }
  void remove_surfaces(Handle context_surface_or_array);

  // The device heap cannot be restored, so a context in which a kernel has called malloc is not replayed.
  void note_heap(Handle context) { contexts_with_heap_.insert(context); }
  [[nodiscard]] bool has_heap(const Device& device) const { return contexts_with_heap_.contains(device.context()); }

  void remove_context(Handle context);

  // Finds the stored pointers. The context must be idle.
  void trace_pointers(Device& device);
  // What a kernel given these bytes can get to. Only every `stride`-th offset is taken for a pointer.
  std::uint32_t reach(const Device& device, std::span<const std::uint8_t> bytes, std::size_t stride);
  std::uint32_t reach(const Device& device, const KernelWork& kernel);
  std::uint32_t reach(const Device& device, Address address);

  [[nodiscard]] static bool is_private_to(const Device& device, const Region& region);
  [[nodiscard]] bool has_shared() const;
  [[nodiscard]] std::vector<Span> private_spans(const Device& device) const;
  [[nodiscard]] std::vector<Span> exposed_spans() const;
  [[nodiscard]] std::vector<Span> exposed_pages() const;
  [[nodiscard]] std::vector<Handle> arrays(const Device& device) const;

 private:
  struct Entry {
    Region region;
    std::uint32_t holds = 0;  // The reach of the pointers in it.
  };
  struct Surface {
    Handle context;
    Handle surface;
    Handle array;
  };
  using Entries = std::map<Address, Entry>;

  Entries::iterator first_ending_after(Address address);
  const std::vector<PointerTarget>& targets(const Device& device);

  Entries entries_;
  std::vector<Surface> surfaces_;
  std::set<Handle> contexts_with_heap_;
  // The regions that give a reach, as seen from one context. Rebuilt when either changes.
  std::vector<PointerTarget> targets_;
  std::map<Handle, std::uint32_t> module_reach_;
  std::optional<Handle> targets_context_;
};

}  // namespace warpscope
