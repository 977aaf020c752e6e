#pragma once

#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// What the driver says of an address.
struct PointerFacts {
  unsigned type = 0;  // A CUmemorytype, or 0 for memory that the driver does not know.
  unsigned managed = 0;
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  int device = 0;

  [[nodiscard]] bool is_allocated() const { return type != 0; }
  [[nodiscard]] bool is_managed() const { return managed != 0; }
  [[nodiscard]] bool is_device_memory() const { return type == CU_MEMORYTYPE_DEVICE && !is_managed(); }
};

// Throws Error if the driver cannot say, since a guess could let a replay write to the wrong memory.
PointerFacts facts_of(Address address);

}  // namespace warpscope::nvidia
