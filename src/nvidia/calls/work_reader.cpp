#include "nvidia/calls/work_reader.h"

#include <algorithm>
#include <cstring>

#include "nvidia/calls/pointer_facts.h"

namespace warpscope::nvidia {
namespace {

void read_arguments(KernelWork& work, const LaunchableFunction& function, const LaunchParameters& launch) {
  if (launch.arguments != nullptr) {
    for (const auto& [offset, bytes, may_be_pointer] : function.kernel->parameters) {
      work.arguments.resize(std::max<std::size_t>(work.arguments.size(), offset + bytes));
      if (bytes > 0) std::memcpy(&work.arguments[offset], launch.arguments[work.argument_offsets.size()], bytes);
      work.argument_offsets.push_back(offset);
    }
    return;
  }
  const std::uint8_t* buffer = nullptr;
  std::size_t bytes = 0;
  for (void** pair = launch.extra; pair != nullptr && pair[0] != CU_LAUNCH_PARAM_END; pair += 2) {
    if (pair[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const std::uint8_t*>(pair[1]);
    } else if (pair[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      bytes = *static_cast<const std::size_t*>(pair[1]);
    } else {
      throw Error("a launch has an extra option that is not known");
    }
  }
  if (buffer != nullptr) work.arguments.assign(buffer, buffer + bytes);
}

bool is_on_host(const MemoryMap& memory, Address address) {
  const Region* region = memory.find(address);
  if (region != nullptr && region->kind != MemoryKind::kShared) return region->kind == MemoryKind::kHost;
  return !facts_of(address).is_device_memory();
}

CopySide side_of(const MemoryMap& memory, CUmemorytype type, const void* host, CUdeviceptr device, std::uint64_t pitch,
                 std::uint64_t rows_per_slice, std::uint64_t offset) {
  if (type == CU_MEMORYTYPE_ARRAY) throw Error("a copy involves an array");
  const Address address = (type == CU_MEMORYTYPE_HOST ? to_handle(host) : device) + offset;
  return {address, pitch, rows_per_slice, is_on_host(memory, address)};
}

}  // namespace

KernelWork read_launch(FunctionRegistry& functions, CudaDevice& device, const LaunchParameters& launch) {
  const LaunchableFunction& function = functions.resolve(device, launch.function);
  const KernelFunction& kernel = *function.kernel;
  KernelWork work;
  work.function = function.kernel;
  work.shape = {launch.grid,
                launch.block,
                function.cluster,
                kernel.registers,
                kernel.static_shared_bytes,
                launch.dynamic_shared_bytes,
                kernel.local_bytes,
                kernel.debug_build,
                kernel.barriers};
  read_arguments(work, function, launch);
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    const int id = attribute.id;
    if (id > kNewestKnownAttribute) work.has_unknown_attribute = true;
    if (std::ranges::count(kReplayedAttributes, id) == 0) continue;
    const auto* raw = reinterpret_cast<const std::uint8_t*>(&attribute);
    work.attributes.insert(work.attributes.end(), raw, raw + sizeof attribute);
    if (const auto& size = attribute.value.clusterDim;
        attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION && size.x > 0) {
      work.shape.cluster = {size.x, size.y, size.z};
    }
  }
  return work;
}

void add_policy_of_stream(CUstream stream, KernelWork& work) {
  CUlaunchAttribute policy{};
  policy.id = CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW;
  for (std::size_t at = 0; at < work.attributes.size(); at += sizeof policy) {
    if (std::memcmp(&work.attributes[at], &policy.id, sizeof policy.id) == 0) return;  // The launch has its own.
  }
  check(driver().cuStreamGetAttribute(stream, policy.id, &policy.value), "read a stream");
  const auto* raw = reinterpret_cast<const std::uint8_t*>(&policy);
  if (policy.value.accessPolicyWindow.num_bytes > 0)
    work.attributes.insert(work.attributes.end(), raw, raw + sizeof policy);
}

CopyWork read_copy(const MemoryMap& memory, Address to, Address from, std::uint64_t bytes) {
  return {{to, bytes, 1, is_on_host(memory, to)}, {from, bytes, 1, is_on_host(memory, from)}, bytes};
}

CopyWork read_copy(const MemoryMap& memory, const CUDA_MEMCPY2D& copy) {
  return {side_of(memory, copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.Height,
                  copy.dstY * copy.dstPitch + copy.dstXInBytes),
          side_of(memory, copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.Height,
                  copy.srcY * copy.srcPitch + copy.srcXInBytes),
          copy.WidthInBytes, copy.Height};
}

CopyWork read_copy(const MemoryMap& memory, const CUDA_MEMCPY3D& copy) {
  return {side_of(memory, copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.dstHeight,
                  (copy.dstZ * copy.dstHeight + copy.dstY) * copy.dstPitch + copy.dstXInBytes),
          side_of(memory, copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.srcHeight,
                  (copy.srcZ * copy.srcHeight + copy.srcY) * copy.srcPitch + copy.srcXInBytes),
          copy.WidthInBytes, copy.Height, copy.Depth};
}

}  // namespace warpscope::nvidia
