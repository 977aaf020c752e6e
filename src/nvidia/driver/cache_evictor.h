#pragma once

#include "engine/core/device.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// The memory for emptying L2 by reading. Writing would leave dirty lines, which count as the next kernel's DRAM
// writes. Its context must be current for every call.
class CacheEvictor {
 public:
  explicit CacheEvictor(const DeviceInfo& device);
  CacheEvictor(const CacheEvictor&) = delete;
  CacheEvictor& operator=(const CacheEvictor&) = delete;
  ~CacheEvictor();

  // Takes no range of the profiler, but leaves up to one page (2 MiB) dirty: it copies onto one page mapped many times.
  void evict_by_copy(CUstream stream) const;
  // Twice the size of L2, for a kernel to read.
  [[nodiscard]] Span source() const { return source_; }

 private:
  CacheEvictor() = default;

  Span source_;
  Address sink_ = 0;
  std::uint64_t mapped_bytes_ = 0;
  std::uint64_t page_bytes_ = 0;
};

}  // namespace warpscope::nvidia
