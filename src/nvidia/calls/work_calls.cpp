// The driver calls that launch, fill and copy.
#include <boost/pfr/core.hpp>

#include "nvidia/calls/call_table.h"
#include "nvidia/calls/work_reader.h"

namespace warpscope::nvidia {
namespace {

template <class Params>
CUstream stream_of(const Params& params) {
  if constexpr (requires { params.hStream; }) {
    return params.hStream;
  } else {
    return nullptr;
  }
}

template <class Params>
CUfunction function_of(const Params& params) {
  if constexpr (requires { params.f; }) {
    return params.f;
  } else {
    return nullptr;
  }
}

// `kRead` makes the call's one operation from its parameters.
template <class Params, auto kRead>
CallRule single_operation() {
  return {.role = CallRole::kWork, .read_work = [](Program& program, const Call& call) {
            const auto& params = call.params<Params>();
            return WorkCall{call.stream(stream_of(params)),
                            [&program, &params](CudaDevice& device, Submission& into) {
                              into.operations.push_back({kRead(program, device, params)});
                            },
                            function_of(params)};
          }};
}

template <class Params>
CallRule plain_launch() {
  return single_operation<Params, [](Program& program, CudaDevice& device, const Params& params) {
    LaunchParameters launch{to_handle(params.f),
                            {params.gridDimX, params.gridDimY, params.gridDimZ},
                            {params.blockDimX, params.blockDimY, params.blockDimZ},
                            params.sharedMemBytes,
                            params.kernelParams};
    CUlaunchAttribute cooperative{};
    if constexpr (requires { params.extra; }) {
      launch.extra = params.extra;
    } else {
      cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
      cooperative.value.cooperative = 1;
      launch.attributes = std::span(&cooperative, 1);
    }
    return read_launch(program.functions, device, launch);
  }>();
}

WorkCall extended_launch(Program& program, const Call& call) {
  const auto& params = call.params<cuLaunchKernelEx_params>();
  if (params.config == nullptr) throw Error("a launch has no configuration");
  return {call.stream(params.config->hStream),
          [&](CudaDevice& device, Submission& into) {
            const CUlaunchConfig& config = *params.config;
            into.operations.push_back({read_launch(program.functions, device,
                                                   {to_handle(params.f),
                                                    {config.gridDimX, config.gridDimY, config.gridDimZ},
                                                    {config.blockDimX, config.blockDimY, config.blockDimZ},
                                                    config.sharedMemBytes,
                                                    params.kernelParams,
                                                    params.extra,
                                                    std::span(config.attrs, config.numAttrs)})});
          },
          params.f};
}

WorkCall legacy_launch(Program& /*program*/, const Call& /*call*/) {
  return {nullptr, [](CudaDevice&, Submission& into) {
            into.rows_from_trace = true;
            into.hazard = because(ReasonCode::kDeprecatedLaunch);
          }};
}

template <class Value>
Address as_address(Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    return to_handle(value);
  } else {
    return value;
  }
}

// The linear copies name their fields differently, but all begin with the destination.
template <class Params, std::size_t kSourceField = 1>
CallRule linear_copy() {
  return single_operation<Params, [](Program& program, CudaDevice&, const Params& params) {
    return read_copy(program.process.memory, as_address(boost::pfr::get<0>(params)),
                     as_address(boost::pfr::get<kSourceField>(params)), params.ByteCount);
  }>();
}

template <class Params>
CallRule pitched_copy() {
  return single_operation<Params, [](Program& program, CudaDevice&, const Params& params) {
    if (params.pCopy == nullptr) throw Error("a copy has no description");
    return read_copy(program.process.memory, *params.pCopy);
  }>();
}

// Copies that no window records. They are work all the same, so that the trace gives their time.
template <class Params>
CallRule opaque_copy() {
  return {.role = CallRole::kWork, .read_work = [](Program&, const Call& call) {
            return WorkCall{call.stream(stream_of(call.params<Params>())), [](CudaDevice&, Submission& into) {
                              into.operations.push_back({CopyWork{}});
                              into.is_opaque_copy = true;
                              into.hazard = {ReasonCode::kRangeNotRecordable,
                                             "the range contains a batch of copies or a 3-D copy between GPUs, which "
                                             "cannot be replayed; --replay-mode app-range measures it"};
                            }};
          }};
}

// The parameters of two copies of CUDA 13.2. The headers of 13.0 lack them.
struct CopyWithAttributes {
  CUdeviceptr to;
  CUdeviceptr from;
  std::size_t bytes;
  const void* attributes;
  CUstream hStream;  // NOLINT(readability-identifier-naming): `stream_of` goes by NVIDIA's name.
};
struct BoxCopyWithAttributes {
  const void* box;
  std::uint64_t flags;
  CUstream hStream;  // NOLINT(readability-identifier-naming)
};

template <class Params>
CallRule fill() {
  return single_operation<Params, [](Program&, CudaDevice&, const Params& params) {
    if constexpr (requires { params.dstPitch; }) {
      const auto value = boost::pfr::get<2>(params);
      return FillWork{params.dstDevice, params.dstPitch, params.Width, params.Height, value, sizeof value};
    } else {
      const auto value = boost::pfr::get<1>(params);
      return FillWork{params.dstDevice, 0, params.N, 1, value, sizeof value};
    }
  }>();
}

}  // namespace

void add_work_calls(CallRules& rules) {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a template's name cannot have them.
#define WARPSCOPE_RULE(function, maker) rules[#function] = maker<function##_params>()
  WARPSCOPE_RULE(cuMemcpyHtoD_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpyDtoH_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpyDtoD_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpyHtoDAsync_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpyDtoHAsync_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpyDtoDAsync_v2, linear_copy);
  WARPSCOPE_RULE(cuMemcpy, linear_copy);
  WARPSCOPE_RULE(cuMemcpyAsync, linear_copy);
  WARPSCOPE_RULE(cuMemcpy2D_v2, pitched_copy);
  WARPSCOPE_RULE(cuMemcpy2DUnaligned_v2, pitched_copy);
  WARPSCOPE_RULE(cuMemcpy2DAsync_v2, pitched_copy);
  WARPSCOPE_RULE(cuMemcpy3D_v2, pitched_copy);
  WARPSCOPE_RULE(cuMemcpy3DAsync_v2, pitched_copy);
  WARPSCOPE_RULE(cuMemcpyBatchAsync, opaque_copy);
  WARPSCOPE_RULE(cuMemcpyBatchAsync_v2, opaque_copy);
  WARPSCOPE_RULE(cuMemcpy3DBatchAsync, opaque_copy);
  WARPSCOPE_RULE(cuMemcpy3DBatchAsync_v2, opaque_copy);
  WARPSCOPE_RULE(cuMemcpy3DPeer, opaque_copy);
  WARPSCOPE_RULE(cuMemcpy3DPeerAsync, opaque_copy);
  WARPSCOPE_RULE(cuMemsetD8_v2, fill);
  WARPSCOPE_RULE(cuMemsetD16_v2, fill);
  WARPSCOPE_RULE(cuMemsetD32_v2, fill);
  WARPSCOPE_RULE(cuMemsetD8Async, fill);
  WARPSCOPE_RULE(cuMemsetD16Async, fill);
  WARPSCOPE_RULE(cuMemsetD32Async, fill);
  WARPSCOPE_RULE(cuMemsetD2D8_v2, fill);
  WARPSCOPE_RULE(cuMemsetD2D16_v2, fill);
  WARPSCOPE_RULE(cuMemsetD2D32_v2, fill);
  WARPSCOPE_RULE(cuMemsetD2D8Async, fill);
  WARPSCOPE_RULE(cuMemsetD2D16Async, fill);
  WARPSCOPE_RULE(cuMemsetD2D32Async, fill);
  WARPSCOPE_RULE(cuLaunchKernel, plain_launch);
  WARPSCOPE_RULE(cuLaunchCooperativeKernel, plain_launch);
#undef WARPSCOPE_RULE
  rules["cuMemcpyWithAttributesAsync"] = opaque_copy<CopyWithAttributes>();
  rules["cuMemcpy3DWithAttributesAsync"] = opaque_copy<BoxCopyWithAttributes>();
  rules["cuMemcpyPeer"] = linear_copy<cuMemcpyPeer_params, 2>();
  rules["cuMemcpyPeerAsync"] = linear_copy<cuMemcpyPeerAsync_params, 2>();
  rules["cuLaunchKernelEx"] = {.role = CallRole::kWork, .read_work = extended_launch};
  for (const char* name : {"cuLaunch", "cuLaunchGrid", "cuLaunchGridAsync", "cuLaunchCooperativeKernelMultiDevice"}) {
    rules[name] = {.role = CallRole::kWork, .read_work = legacy_launch};
  }
}

}  // namespace warpscope::nvidia
