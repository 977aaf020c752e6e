#pragma once

#include "model/launch.h"

namespace warpscope {

// How many blocks of a launch fit on one SM.
struct Occupancy {
  std::uint32_t limit_blocks = 0;
  std::uint32_t limit_registers = 0;
  std::uint32_t limit_shared = 0;
  std::uint32_t limit_warps = 0;
  std::uint32_t limit_barriers = 0;
  std::uint32_t allocated_shared_bytes = 0;  // For each block.
  std::uint32_t blocks = 0;
  std::uint32_t warps = 0;
  double fraction = 0;  // Of the SM's warps.
  std::uint64_t wave_blocks = 0;
  double waves = 0;
  bool uses_shared_memory = false;  // Beyond the little that the driver reserves for every block.

  enum class Limiter : std::uint8_t { kWarps, kRegisters, kBlockSlots, kSharedMemory, kBarriers };
  [[nodiscard]] Limiter limiter() const;
};

// With no shared memory configuration, it assumes the largest. Nothing if the GPU is unknown or the launch cannot fit.
std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const LaunchShape& shape,
                                      std::optional<std::uint32_t> shared_config_bytes = std::nullopt);

// Theoretical occupancy in percent, as one resource varies and the others stay.
struct OccupancyCurve {
  std::string resource;
  std::uint32_t current = 0;
  std::vector<std::pair<std::uint32_t, double>> points;
};
std::vector<OccupancyCurve> occupancy_curves(const DeviceInfo& device, const LaunchShape& shape);

}  // namespace warpscope
