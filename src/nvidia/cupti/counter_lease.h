#pragma once

#include <memory>
#include <string>

#include "base/files.h"

namespace warpscope::nvidia {

// Tells every other warpscope on this machine that this process uses a GPU's counters. CUPTI does not recover if it is
// refused them as the PC sampler starts, and asking it first leaves a moment in which another run could take them.
class CounterLease {
 public:
  // Throws the error of busy counters if another process has a lease. One process may have several. Thread-safe.
  explicit CounterLease(const std::string& gpu_uuid);

 private:
  std::shared_ptr<const FileDescriptor> lock_;
};

}  // namespace warpscope::nvidia
