#include "analysis/occupancy.h"

#include <cuda_occupancy.h>

#include <algorithm>
#include <functional>

namespace warpscope {
namespace {

constexpr std::uint32_t kWarpThreads = 32;
// Reports come from strangers, and NVIDIA's header multiplies these as int.
constexpr std::int64_t kLargestSize = 1 << 20;

std::optional<cudaOccDeviceProp> properties_of(const DeviceInfo& device) {
  bool sane = true;
  const auto attribute = [&](const char* name, std::int64_t least = 1) {
    const std::int64_t value = device.attribute(name);
    sane = sane && value >= least && value <= kLargestSize;
    return static_cast<int>(value);
  };
  cudaOccDeviceProp properties;
  properties.computeMajor = attribute("compute_capability_major");
  properties.computeMinor = attribute("compute_capability_minor", 0);
  properties.maxThreadsPerBlock = attribute("max_threads_per_block");
  properties.maxThreadsPerMultiprocessor = attribute("max_threads_per_multiprocessor", kWarpThreads);
  properties.regsPerBlock = attribute("max_registers_per_block");
  properties.regsPerMultiprocessor = attribute("max_registers_per_multiprocessor");
  properties.warpSize = kWarpThreads;
  properties.sharedMemPerBlock = attribute("max_shared_memory_per_block");
  properties.sharedMemPerMultiprocessor = attribute("max_shared_memory_per_multiprocessor");
  properties.numSms = attribute("multiprocessor_count");
  properties.sharedMemPerBlockOptin = attribute("max_shared_memory_per_block_optin");
  properties.reservedSharedMemPerBlock = attribute("reserved_shared_memory_per_block", 0);
  return sane ? std::optional(properties) : std::nullopt;
}

}  // namespace

std::string_view Occupancy::limiter() const {
  if (blocks == limit_warps) return "warps";
  if (blocks == limit_registers) return "registers";
  return blocks == limit_blocks ? "the blocks that an SM can hold" : "shared memory";
}

std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const LaunchShape& shape,
                                      std::optional<std::uint32_t> shared_config_bytes) {
  const std::optional<cudaOccDeviceProp> properties = properties_of(device);
  const std::uint64_t threads = shape.block.volume();
  if (!properties || threads == 0 || threads > 1024 || shape.registers > 256 ||
      std::max(shape.static_shared_bytes, shape.dynamic_shared_bytes) > kLargestSize) {
    return std::nullopt;
  }
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = INT_MAX;
  function.numRegs = static_cast<int>(shape.registers);
  function.sharedSizeBytes = shape.static_shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = shape.dynamic_shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &*properties, &function, &state, static_cast<int>(threads),
                                              shape.dynamic_shared_bytes) != CUDA_OCC_SUCCESS ||
      result.activeBlocksPerMultiprocessor <= 0) {
    return std::nullopt;
  }

  // A resource that the kernel does not use limits it no more than the SM does.
  const auto limit = [&](int blocks) {
    return static_cast<std::uint32_t>(blocks == INT_MAX ? result.blockLimitBlocks : blocks);
  };
  Occupancy occupancy{limit(result.blockLimitBlocks), limit(result.blockLimitRegs), limit(result.blockLimitSharedMem),
                      limit(result.blockLimitWarps)};
  if (result.allocatedSharedMemPerBlock > 0 && shared_config_bytes.value_or(0) >= result.allocatedSharedMemPerBlock) {
    occupancy.limit_shared =
        static_cast<std::uint32_t>(shared_config_bytes.value_or(0) / result.allocatedSharedMemPerBlock);
  }
  occupancy.blocks =
      std::min({occupancy.limit_blocks, occupancy.limit_registers, occupancy.limit_shared, occupancy.limit_warps});
  occupancy.warps = occupancy.blocks * static_cast<std::uint32_t>(divide_up(threads, kWarpThreads));
  occupancy.fraction = static_cast<double>(occupancy.warps * kWarpThreads) / properties->maxThreadsPerMultiprocessor;
  occupancy.wave_blocks = std::uint64_t{occupancy.blocks} * properties->numSms;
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
