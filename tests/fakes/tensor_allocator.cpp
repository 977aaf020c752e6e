// Stands in for PyTorch's CUDA allocator beside a CPU build of PyTorch, when it is preloaded. It takes over the calls
// that allocate tensors, reserves as much on the fake driver, and reports each tensor as the real one does.
#include <cuda.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "fakes/control.h"

// NOLINTBEGIN(readability-identifier-naming): PyTorch's names.
namespace c10 {
struct Device {
  std::int8_t type = 1;
  std::int8_t index = 0;
};
[[gnu::visibility("default")]] void reportMemoryUsageToProfiler(void*, std::int64_t, std::size_t, std::size_t, Device);
[[gnu::visibility("default")]] void reportOutOfMemoryToProfiler(std::int64_t, std::size_t, std::size_t, Device);
[[gnu::visibility("default")]] void* alloc_cpu(std::size_t bytes);
[[gnu::visibility("default")]] void free_cpu(void* block);
}  // namespace c10
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr std::size_t kAlignment = 64;
constexpr std::size_t kSegmentStep = std::size_t{1} << 20U;

struct Allocator {
  std::mutex mutex;
  CUcontext context = nullptr;
  std::map<void*, std::size_t> blocks;
  std::size_t allocated = 0;
  std::size_t most_allocated = 0;
  std::size_t reserved = 0;
};

Allocator& allocator() {
  static auto* const kAllocator = new Allocator;
  return *kAllocator;
}

}  // namespace

void* c10::alloc_cpu(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  bytes += kAlignment - 1 - (bytes - 1) % kAlignment;
  Allocator& state = allocator();
  const std::lock_guard lock(state.mutex);
  if (state.context == nullptr) return std::aligned_alloc(kAlignment, bytes);
  if (state.allocated + bytes > state.reserved) {
    const std::size_t segment_bytes = (bytes / kSegmentStep + 1) * kSegmentStep;
    const warpscope::fake::ProgramThread thread;
    CUdeviceptr segment = 0;
    cuCtxSetCurrent(state.context);
    if (cuMemAlloc(&segment, segment_bytes) != CUDA_SUCCESS) {
      reportOutOfMemoryToProfiler(static_cast<std::int64_t>(bytes), state.allocated, state.reserved, {});
      throw std::bad_alloc();
    }
    state.reserved += segment_bytes;
  }
  void* block = std::aligned_alloc(kAlignment, bytes);
  state.blocks[block] = bytes;
  state.most_allocated = std::max(state.most_allocated, state.allocated += bytes);
  reportMemoryUsageToProfiler(block, static_cast<std::int64_t>(bytes), state.allocated, state.reserved, {});
  return block;
}

void c10::free_cpu(void* block) {
  Allocator& state = allocator();
  const std::lock_guard lock(state.mutex);
  if (const auto known = state.blocks.extract(block)) {
    state.allocated -= known.mapped();
    reportMemoryUsageToProfiler(block, -static_cast<std::int64_t>(known.mapped()), state.allocated, state.reserved, {});
  }
  std::free(block);
}

// From now on tensors count as the fake GPU's. libc10 must have been loaded with RTLD_GLOBAL.
extern "C" [[gnu::visibility("default")]] void start_fake_gpu(std::uint64_t capacity_bytes) {
  const warpscope::fake::ProgramThread thread;
  warpscope::fake::set_device_capacity(capacity_bytes);
  cuInit(0);
  cuDevicePrimaryCtxRetain(&allocator().context, 0);
}

extern "C" [[gnu::visibility("default")]] std::uint64_t max_memory_allocated() { return allocator().most_allocated; }
