#pragma once

#include <span>

#include "nvidia/calls/function_registry.h"

// Turns the parameters of driver calls and graph nodes into work that can be issued again.
namespace warpscope::nvidia {

struct LaunchParameters {
  Handle function = 0;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;
  void** arguments = nullptr;
  void** extra = nullptr;
  std::span<const CUlaunchAttribute> attributes;
};

// The launch attributes that shape how a kernel runs. The others order it against other work or signal events, which
// a replay must not do.
constexpr int kPortableClusterSizeMode = 17;  // The headers of 13.0 lack these two.
constexpr int kSharedMemoryMode = 18;
constexpr int kNewestKnownAttribute = kSharedMemoryMode;
constexpr int kReplayedAttributes[] = {CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                                       CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                       CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                       CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                       CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION,
                                       CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                       kPortableClusterSizeMode,
                                       kSharedMemoryMode};

// All throw Error for what cannot be recorded.
KernelWork read_launch(FunctionRegistry& functions, CudaDevice& device, const LaunchParameters& launch);
// A replay runs in another stream, so the launch takes its own stream's L2 access policy with it.
void add_policy_of_stream(CUstream stream, KernelWork& work);
CopyWork read_copy(const MemoryMap& memory, Address to, Address from, std::uint64_t bytes);
CopyWork read_copy(const MemoryMap& memory, const CUDA_MEMCPY2D& copy);
CopyWork read_copy(const MemoryMap& memory, const CUDA_MEMCPY3D& copy);

}  // namespace warpscope::nvidia
