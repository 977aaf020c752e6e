#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "engine/core/work.h"

// All that the engine needs of a GPU. src/nvidia implements it on the driver.
namespace warpscope {

struct Span {
  Address address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] Address end() const { return address + bytes; }
  [[nodiscard]] bool contains(Address other) const { return other - address < bytes; }
};

// A 128-bit hash of a span's length and content.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Digest&) const = default;
};

struct Transfer {
  Address to = 0;
  Address from = 0;
  std::uint64_t bytes = 0;
};

struct PointerTarget {
  Span span;
  std::uint64_t marks = 0;
};

// For each span scanned, the union of the marks of what it points into.
using PointerScan = std::vector<std::uint32_t>;

// A texture or surface object.
struct Texture {
  Handle handle = 0;
  bool is_surface = false;  // Only through a surface can kernels write.
  // What it shows: an array, or else linear memory.
  Handle array = 0;
  Span memory;
  Bytes description;  // In a form that only src/nvidia reads. Empty if the runner cannot make it again.
};

enum class Tier : std::uint8_t { kDevice, kHost };

// The names of the collector's own kernels begin with this.
constexpr std::string_view kOwnKernelPrefix = "warpscope_";

// Room for what the driver takes beside an allocation: page tables, code and local memory.
constexpr std::uint64_t kAllocationMargin = 512 * kMiB;

// The driver maps memory in pages of this size.
constexpr std::uint64_t kGpuPageBytes = 2 * kMiB;

// One of the replay's own streams.
using Lane = std::uint32_t;

// A point in one of the program's streams.
class StreamMark {
 public:
  virtual ~StreamMark() = default;
  // Whether all that was submitted before it has ended.
  virtual bool is_reached() = 0;
};

// Undoes something when it is destroyed.
class Guard {
 public:
  virtual ~Guard() = default;
};

// One CUDA context. Every function may throw Error. Calls are serialised by the caller.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual Handle context() const = 0;
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] std::uint32_t ordinal() const { return info().ordinal; }
  // With HMM or ATS, a kernel can follow a pointer into any memory of the process.
  [[nodiscard]] bool reaches_ordinary_memory() const { return info().attribute("pageable_memory_access") != 0; }
  // CUPTI's collectors need their context to be the thread's current one. The functions here do not.
  virtual std::unique_ptr<Guard> make_current() = 0;

  // Waits for all work in the context, the program's too. Returns false if the limit passes first.
  virtual bool wait_idle(Duration limit) = 0;

  [[nodiscard]] virtual std::uint64_t spare_bytes(Tier tier) = 0;
  [[nodiscard]] virtual std::uint64_t capacity_bytes() = 0;  // Of the GPU's memory.
  virtual std::optional<Address> allocate(Tier tier, std::uint64_t bytes) = 0;
  virtual void free(Tier tier, Span span) noexcept = 0;
  // What the runner needs to read an allocation of ours on the GPU. Empty if the driver cannot share it.
  virtual Bytes share_with_runner(Address allocation) = 0;
  // Frees whatever the device took for itself and can take again later. The context must be idle.
  virtual void release_scratch() noexcept = 0;

  // These allocate nothing once they have succeeded, so putting memory back cannot fail for want of room.
  virtual std::vector<Digest> digest(std::span<const Span> spans, Duration limit) = 0;
  virtual void transfer(std::span<const Transfer> transfers, Duration limit) = 0;
  // Looks for aligned 64-bit words that point into the targets, which are sorted and disjoint.
  virtual PointerScan find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets) = 0;
  virtual Bytes read_array(Handle array) = 0;
  virtual void write_array(Handle array, const Bytes& content) = 0;

  virtual void issue(const Work& work, Lane lane) = 0;
  virtual bool wait(Lane lane, Duration limit) = 0;
  // Marks the work issued to the lane so far, under a number that `await` can name.
  virtual void mark(Lane lane, std::size_t number) = 0;
  virtual void await(Lane lane, std::size_t number) = 0;

  // These two wait without a limit, in the driver. That is what makes CUPTI's samplers take in their results.
  virtual void synchronize(Lane lane) = 0;
  virtual void synchronize_context() = 0;

  // Takes the memory and loads the kernels that the next two need, which must not happen within a pass.
  virtual void prepare_for_passes(bool with_eviction) = 0;
  // Both go to lane 0. An exact eviction is a kernel, and so takes a range of the profiler.
  virtual void evict_cache(bool exactly) = 0;
  virtual void launch_empty_kernel() = 0;

  // These three work while the program's kernels run. The first must be called on the thread that named the stream.
  virtual std::unique_ptr<StreamMark> mark_programs_stream(Handle stream) = 0;
  // Passes on the content in pieces, none of which cuts an aligned word in two.
  using Reader = std::function<void(Address, std::span<const std::uint8_t>)>;
  virtual void read(Span span, Duration limit, const Reader& consume) = 0;
  // What the program has set on a function, in a form that only the runner's side of src/nvidia reads.
  virtual std::vector<int> settings_of(const KernelFunction& kernel) = 0;

  // Makes the context fault, which ends all its work and fails all later calls. A snapshot must have been taken. Any
  // thread may call it, while another waits for the GPU.
  virtual void lose_context() noexcept = 0;
  // Whether the program has prepared all of the context's memory for a network adapter.
  virtual bool is_open_to_adapters() = 0;

  // Lets out what the program's kernels have printed, then discards device output while the guard lives.
  virtual std::unique_ptr<Guard> mute_printf() = 0;
};

}  // namespace warpscope
