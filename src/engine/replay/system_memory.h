#pragma once

#include "engine/core/memory_map.h"

namespace warpscope {

// Whether a kernel is given a pointer to host memory that CUDA did not allocate or register, such as malloc's. Some
// GPUs can use that (HMM, ATS), and nothing tells how far it extends, so it cannot be restored.
bool is_given_system_memory(const KernelWork& kernel, const MemoryMap& memory);

}  // namespace warpscope
