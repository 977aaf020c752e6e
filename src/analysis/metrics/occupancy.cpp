#include "analysis/metrics/occupancy.h"

#include <algorithm>
#include <functional>

#include "base/basics.h"
#include "nvidia/occupancy/block_limits.h"

namespace warpscope {
namespace {

constexpr std::uint32_t kWarpThreads = 32;

}  // namespace

Occupancy::Limiter Occupancy::limiter() const {
  if (blocks == limit_warps) return Limiter::kWarps;
  if (blocks == limit_registers) return Limiter::kRegisters;
  if (blocks == limit_blocks || (blocks == limit_shared && !uses_shared_memory)) return Limiter::kBlockSlots;
  return blocks == limit_shared ? Limiter::kSharedMemory : Limiter::kBarriers;
}

std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const LaunchShape& shape,
                                      std::optional<std::uint32_t> shared_config_bytes) {
  const std::optional<nvidia::BlockLimits> limits = nvidia::block_limits(device, shape);
  if (!limits) return std::nullopt;

  Occupancy occupancy{limits->by_slots, limits->by_registers, limits->by_shared_memory,
                      limits->by_warps, limits->by_barriers,  limits->shared_bytes_per_block};
  if (limits->shared_bytes_per_block > 0 && shared_config_bytes.value_or(0) >= limits->shared_bytes_per_block) {
    occupancy.limit_shared = shared_config_bytes.value_or(0) / limits->shared_bytes_per_block;
  }
  occupancy.uses_shared_memory = shape.static_shared_bytes + shape.dynamic_shared_bytes > 0;
  const std::uint64_t threads = shape.block.volume();
  occupancy.blocks = std::min({occupancy.limit_blocks, occupancy.limit_registers, occupancy.limit_shared,
                               occupancy.limit_warps, occupancy.limit_barriers});
  occupancy.warps = occupancy.blocks * static_cast<std::uint32_t>(divide_up(threads, kWarpThreads));
  occupancy.fraction = static_cast<double>(occupancy.warps * kWarpThreads) /
                       static_cast<double>(device.attribute("max_threads_per_multiprocessor"));
  occupancy.wave_blocks = std::uint64_t{occupancy.blocks} * device.attribute("multiprocessor_count");
  occupancy.waves = static_cast<double>(shape.grid.volume()) / static_cast<double>(occupancy.wave_blocks);
  return occupancy;
}

std::vector<OccupancyCurve> occupancy_curves(const DeviceInfo& device, const LaunchShape& shape) {
  if (!occupancy_of(device, shape)) return {};
  const auto curve = [&](const char* resource, std::uint64_t current, std::uint32_t step, std::int64_t last,
                         const std::function<void(LaunchShape&, std::uint32_t)>& set) {
    OccupancyCurve result{resource, static_cast<std::uint32_t>(current)};
    std::vector<std::uint32_t> amounts = {result.current};
    for (std::uint32_t amount = step; amount <= last; amount += step) amounts.push_back(amount);
    std::ranges::sort(amounts);
    for (const std::uint32_t amount : amounts) {
      LaunchShape varied = shape;
      set(varied, amount);
      result.points.emplace_back(amount, 100 * occupancy_of(device, varied).value_or(Occupancy{}).fraction);
    }
    return result;
  };
  return {curve("Threads per block", shape.block.volume(), kWarpThreads, 1024,
                [](LaunchShape& varied, std::uint32_t threads) {
                  varied.block = {threads, 1, 1};
                }),
          curve("Registers per thread", shape.registers, 8, 255,
                [](LaunchShape& varied, std::uint32_t registers) { varied.registers = registers; }),
          curve("Shared bytes per block", shape.static_shared_bytes + shape.dynamic_shared_bytes, 8192,
                device.attribute("max_shared_memory_per_block_optin"), [](LaunchShape& varied, std::uint32_t bytes) {
                  varied.static_shared_bytes = 0;
                  varied.dynamic_shared_bytes = bytes;
                })};
}

}  // namespace warpscope
