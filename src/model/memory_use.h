#pragma once

#include <cstdint>
#include <vector>

#include "model/call_site.h"

// What `memory` records of one process on one GPU. Reports store these as JSON, so the names are part of the format.
namespace warpscope {

// Stored in reports: never renumber.
enum class Allocator : std::uint8_t {
  kTensors = 0,  // PyTorch's, which tells of each tensor.
  kDriver = 1,   // The program itself asked the driver.
  kPool = 2,     // A framework took it for a pool that cannot be seen into.
  kLibrary = 3,  // One of NVIDIA's libraries took it for itself.
  kEarlier = 4,  // PyTorch's, before warpscope attached. Only the total of such tensors is known.
};

// All allocations that one call site makes through one allocator.
struct MemoryHolder {
  CallSiteId site = 0;
  Allocator allocator = Allocator::kDriver;
  bool is_under_autograd = false;  // Gradients were enabled.
  std::uint64_t bytes_at_end = 0;
  // A run is cut into up to 16 stretches with equally many allocations and launches. These have an entry for each.
  std::vector<std::uint64_t> least_bytes;
  std::vector<std::uint64_t> least_blocks;
  std::vector<std::uint64_t> allocations;
};

// What fills a GPU at one moment.
struct MemoryMoment {
  struct Held {
    std::uint32_t holder = 0;  // Its place among all holders.
    std::uint64_t bytes = 0;
    std::uint64_t blocks = 0;
  };

  std::uint64_t time_ns = 0;  // Since CUDA started.
  std::vector<Held> held;
  std::uint64_t cached_bytes = 0;  // PyTorch has them from the driver, and no tensor uses them.
  std::uint64_t other_bytes = 0;   // What the driver reports as used, beyond all allocations that were seen.
};

struct MemoryUse {
  // The greatest amounts within a short time.
  struct Sample {
    std::uint64_t time_ns = 0;
    std::uint64_t live_bytes = 0;
    std::uint64_t used_bytes = 0;  // On the whole GPU.
  };
  // The last time that an allocation failed.
  struct Failure {
    std::uint64_t count = 0;  // Of all such times. The rest means nothing if it is 0.
    CallSiteId site = 0;
    std::uint64_t requested_bytes = 0;
    MemoryMoment moment;
  };

  std::uint64_t capacity_bytes = 0;  // 0 if the driver could not be asked.
  std::uint64_t managed_bytes = 0;   // All that was ever allocated so. It is in no holder.
  bool has_expandable_segments = false;
  bool is_late = false;  // It began at an attach, so `other_bytes` also has what was allocated before.
  std::vector<MemoryHolder> holders;
  MemoryMoment peak;  // The last moment with the most live bytes, which are those of all allocators but kLibrary.
  Failure failure;
  std::vector<Sample> samples;

  void change_each_site(const auto& change) {
    for (MemoryHolder& holder : holders) change(holder.site);
    change(failure.site);
  }
};

}  // namespace warpscope
