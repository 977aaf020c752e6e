#pragma once

#include "engine/core/device.h"

// Pinned host memory in large pieces, for snapshots that do not fit on the GPU. A context must be current.
namespace warpscope::nvidia {

// What the machine and this process's control group can still give.
std::uint64_t spare_host_bytes();
std::optional<Address> allocate_host_slab(std::uint64_t bytes);
void free_host_slab(Span slab) noexcept;

}  // namespace warpscope::nvidia
