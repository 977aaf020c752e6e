#pragma once

#include <cuda.h>

#include <filesystem>
#include <memory>
#include <string_view>

#include "base/basics.h"
#include "model/launch.h"

// cuda.h turns many of these names into versioned ones, here and at each use alike.
// clang-format off
#define WARPSCOPE_DRIVER_FUNCTIONS(X) \
  X(cuArray3DGetDescriptor) X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxGetFlags) X(cuCtxPopCurrent) X(cuCtxPushCurrent) \
  X(cuCtxRecordEvent) X(cuCtxSetCurrent) X(cuCtxSynchronize) X(cuDeviceGetAttribute) X(cuDeviceGetCount) \
  X(cuDeviceGetName) X(cuDeviceGetPCIBusId) X(cuDeviceGetUuid) X(cuDevicePrimaryCtxRetain) X(cuDriverGetVersion) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventElapsedTime) X(cuEventQuery) X(cuEventRecord) X(cuFuncGetAttribute) \
  X(cuFuncGetModule) X(cuFuncGetName) X(cuFuncGetParamInfo) X(cuFuncLoad) X(cuFuncSetAttribute) X(cuGetErrorName) \
  X(cuGraphChildGraphNodeGetGraph) X(cuGraphGetEdges) X(cuGraphGetNodes) X(cuGraphKernelNodeGetAttribute) \
  X(cuGraphKernelNodeGetParams) X(cuGraphMemAllocNodeGetParams) X(cuGraphMemcpyNodeGetParams) \
  X(cuGraphMemsetNodeGetParams) X(cuGraphNodeGetType) X(cuInit) X(cuKernelGetAttribute) X(cuKernelGetFunction) \
  X(cuLaunchKernel) X(cuLaunchKernelEx) X(cuMemAddressFree) X(cuMemAddressReserve) X(cuMemAlloc) X(cuMemCreate) \
  X(cuMemFree) X(cuMemFreeHost) X(cuMemGetAccess) X(cuMemGetAllocationGranularity) X(cuMemGetInfo) X(cuMemHostAlloc) \
  X(cuMemHostGetDevicePointer) X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemMap) X(cuMemRelease) \
  X(cuMemSetAccess) X(cuMemUnmap) X(cuMemcpy3D) X(cuMemcpy3DAsync) X(cuMemcpyAsync) X(cuMemsetD16Async) \
  X(cuMemsetD2D16Async) X(cuMemsetD2D32Async) X(cuMemsetD2D8Async) X(cuMemsetD32Async) X(cuMemsetD8Async) \
  X(cuModuleGetFunction) X(cuModuleGetGlobal) X(cuModuleLoadData) X(cuModuleUnload) X(cuPointerGetAttributes) \
  X(cuStreamCreateWithPriority) X(cuStreamDestroy) X(cuStreamGetCtx) X(cuStreamIsCapturing) X(cuStreamQuery) \
  X(cuDevicePrimaryCtxGetState) X(cuIpcCloseMemHandle) X(cuIpcGetMemHandle) X(cuIpcOpenMemHandle) \
  X(cuStreamGetAttribute) X(cuStreamGetCaptureInfo) X(cuStreamGetGreenCtx) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
  X(cuArray3DCreate) X(cuArrayDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy) X(cuTexObjectCreate) \
  X(cuTexObjectDestroy)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define WARPSCOPE_DECLARE_FUNCTION(name) decltype(&::name) name;

namespace warpscope::nvidia {

struct Driver {
  WARPSCOPE_DRIVER_FUNCTIONS(WARPSCOPE_DECLARE_FUNCTION)
};

// Loads the driver at first use. Throws Error if there is none, or it is too old.
const Driver& driver();

std::filesystem::path driver_path();

// Throws Error: "cannot <action>: <the error's name>".
void check(CUresult result, std::string_view action);

template <class Pointer>
Handle to_handle(Pointer pointer) {
  return reinterpret_cast<Handle>(pointer);
}

template <class Pointer>
Pointer from_handle(Handle handle) {
  return reinterpret_cast<Pointer>(handle);
}

// Makes a context current on this thread while it lives.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) { check(driver().cuCtxPushCurrent(context), "enter the context"); }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    CUcontext popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
  }
};

// Owns a driver object. A failure to destroy one has no remedy, and is expected once its context is lost.
template <class Pointer, auto kDestroy>
struct Destroy {
  using pointer = Pointer;
  void operator()(Pointer object) const noexcept { (driver().*kDestroy)(object); }
};
template <class Pointer, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroy<Pointer, kDestroy>>;

using Stream = Owned<CUstream, &Driver::cuStreamDestroy>;
using Event = Owned<CUevent, &Driver::cuEventDestroy>;
using LoadedModule = Owned<CUmodule, &Driver::cuModuleUnload>;

Stream create_stream();
Event create_event(unsigned flags = CU_EVENT_DISABLE_TIMING);
LoadedModule load_module(const void* image);
CUfunction function_in(CUmodule module, const char* name);

// Without the chip's name, which CUPTI supplies.
DeviceInfo describe_device(CUdevice device);

}  // namespace warpscope::nvidia
