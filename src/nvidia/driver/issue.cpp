#include "nvidia/driver/issue.h"

#include <algorithm>
#include <cstring>

namespace warpscope::nvidia {

void issue(const KernelWork& kernel, CUfunction function, CUstream stream) {
  std::vector<CUlaunchAttribute> attributes(kernel.attributes.size() / sizeof(CUlaunchAttribute));
  if (!attributes.empty())
    std::memcpy(attributes.data(), kernel.attributes.data(), attributes.size() * sizeof(CUlaunchAttribute));
  const LaunchShape& shape = kernel.shape;
  const CUlaunchConfig config{shape.grid.x,
                              shape.grid.y,
                              shape.grid.z,
                              shape.block.x,
                              shape.block.y,
                              shape.block.z,
                              shape.dynamic_shared_bytes,
                              stream,
                              attributes.data(),
                              static_cast<unsigned>(attributes.size())};

  // The driver only reads the arguments.
  auto* packed = const_cast<std::uint8_t*>(kernel.arguments.data());
  std::size_t packed_bytes = kernel.arguments.size();
  void* buffer[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &packed_bytes,
                    CU_LAUNCH_PARAM_END};
  std::vector<void*> each;
  each.reserve(kernel.argument_offsets.size());
  for (const std::uint32_t offset : kernel.argument_offsets) each.push_back(packed + offset);
  const bool as_buffer = each.empty() && packed_bytes > 0;
  check(
      driver().cuLaunchKernelEx(&config, function, each.empty() ? nullptr : each.data(), as_buffer ? buffer : nullptr),
      "replay a launch");
}

void issue(const FillWork& fill, CUstream stream) {
  const Driver& api = driver();
  const auto with = [&](auto linear, auto pitched, auto value) {
    return fill.height <= 1 ? linear(fill.to, value, fill.width, stream)
                            : pitched(fill.to, fill.pitch, value, fill.width, fill.height, stream);
  };
  CUresult result = CUDA_SUCCESS;
  if (fill.element_bytes == 1) {
    result = with(api.cuMemsetD8Async, api.cuMemsetD2D8Async, static_cast<std::uint8_t>(fill.value));
  } else if (fill.element_bytes == 2) {
    result = with(api.cuMemsetD16Async, api.cuMemsetD2D16Async, static_cast<std::uint16_t>(fill.value));
  } else {
    result = with(api.cuMemsetD32Async, api.cuMemsetD2D32Async, fill.value);
  }
  check(result, "replay a memset");
}

void issue(const CopyWork& copy, CUstream stream) {
  if (copy.height * copy.depth == 1) {
    check(driver().cuMemcpyAsync(copy.to.address, copy.from.address, copy.width_bytes, stream), "replay a copy");
    return;
  }
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.srcDevice = copy.from.address;
  box.srcPitch = copy.from.pitch;
  box.srcHeight = std::max(copy.from.rows_per_slice, copy.height);
  box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.dstDevice = copy.to.address;
  box.dstPitch = copy.to.pitch;
  box.dstHeight = std::max(copy.to.rows_per_slice, copy.height);
  box.WidthInBytes = copy.width_bytes;
  box.Height = copy.height;
  box.Depth = copy.depth;
  check(driver().cuMemcpy3DAsync(&box, stream), "replay a copy");
}

}  // namespace warpscope::nvidia
