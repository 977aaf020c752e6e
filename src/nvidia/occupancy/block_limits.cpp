#include "nvidia/occupancy/block_limits.h"

#include <cuda_occupancy.h>

#include <algorithm>
#include <climits>

namespace warpscope::nvidia {
namespace {

constexpr int kWarpThreads = 32;
constexpr std::uint64_t kMostThreads = 1024;
constexpr std::uint32_t kMostRegisters = 256;
constexpr std::uint32_t kMostBarriers = 16;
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

std::optional<BlockLimits> block_limits(const DeviceInfo& device, const LaunchShape& shape) {
  const std::optional<cudaOccDeviceProp> properties = properties_of(device);
  const std::uint64_t threads = shape.block.volume();
  if (!properties || threads == 0 || threads > kMostThreads || shape.registers > kMostRegisters ||
      std::max(shape.static_shared_bytes, shape.dynamic_shared_bytes) > kLargestSize) {
    return std::nullopt;
  }
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = INT_MAX;
  function.numRegs = static_cast<int>(shape.registers);
  function.numBlockBarriers = static_cast<int>(std::min(shape.barriers, kMostBarriers));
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
  return BlockLimits{limit(result.blockLimitBlocks),    limit(result.blockLimitRegs),
                     limit(result.blockLimitSharedMem), limit(result.blockLimitWarps),
                     limit(result.blockLimitBarriers),  static_cast<std::uint32_t>(result.allocatedSharedMemPerBlock)};
}

}  // namespace warpscope::nvidia
