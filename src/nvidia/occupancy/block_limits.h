#pragma once

#include "model/launch.h"

namespace warpscope::nvidia {

// How many blocks of a launch each resource of one SM has room for.
struct BlockLimits {
  std::uint32_t by_slots = 0;
  std::uint32_t by_registers = 0;
  std::uint32_t by_shared_memory = 0;  // With the largest shared memory configuration.
  std::uint32_t by_warps = 0;
  std::uint32_t by_barriers = 0;
  std::uint32_t shared_bytes_per_block = 0;  // As allocated, with the driver's part and rounding.
};

// By NVIDIA's occupancy calculator, which needs no driver. Nothing if the GPU is unknown or the launch cannot fit.
std::optional<BlockLimits> block_limits(const DeviceInfo& device, const LaunchShape& shape);

}  // namespace warpscope::nvidia
