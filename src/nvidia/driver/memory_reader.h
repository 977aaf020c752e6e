#pragma once

#include "engine/core/device.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// Copies memory of any kind to the host, while the program's kernels may be running. It launches no kernel, since
// loading one would wait for them. A context must be current.
class MemoryReader {
 public:
  MemoryReader();
  void read(Span span, Duration limit, const Device::Reader& consume);

 private:
  Stream stream_;
  // A copy to pageable memory would wait in the driver, with no limit.
  Owned<void*, &Driver::cuMemFreeHost> pinned_;
};

}  // namespace warpscope::nvidia
