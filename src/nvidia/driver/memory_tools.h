#pragma once

#include "engine/core/device.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// Polls until the limit. Throws Error if the context has faulted.
bool wait_for(CUstream stream, Duration limit);
bool wait_for(CUevent event, Duration limit);

// Runs the kernels of memory_kernels.cu. Its context must be current for every call.
class MemoryTools {
 public:
  MemoryTools();

  std::vector<Digest> digest(std::span<const Span> spans, Duration limit);
  void transfer(std::span<const Transfer> transfers, Duration limit);
  PointerScan find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets);
  // One kernel launch that reads all of the buffer.
  void sweep(Span buffer, CUstream stream);
  void fault() { sweep({0, 32}, stream_.get()); }

 private:
  template <class Entry>
  void run(CUfunction kernel, std::span<const Entry> entries, std::vector<void*> more_arguments, Duration limit);

  LoadedModule module_;
  CUfunction digest_;
  CUfunction transfer_;
  CUfunction find_pointers_;
  CUfunction sweep_;
  Stream stream_;
  // Pinned, so that kernels read their entries from the first half and write their results to the second.
  Owned<void*, &Driver::cuMemFreeHost> table_;
};

}  // namespace warpscope::nvidia
