// The fake driver's devices, contexts, streams, events and modules.
#include <cudaProfiler.h>
#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {

namespace {

Stream& add_stream(Context* context) {
  return gpu().streams.emplace_back(Stream{context, static_cast<std::uint32_t>(gpu().streams.size() + 1)});
}

Context& add_context() {
  Context& context = gpu().contexts.emplace_back(Context{static_cast<std::uint32_t>(gpu().contexts.size() + 1)});
  context.default_stream = &add_stream(&context);
  return context;
}

int announce_context(Lock& lock, CUcontext* handle, Context& context) {
  CUpti_ResourceData data{};
  hand_out(&data.context, context);
  raise_callback(lock, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &data);
  return answer(handle, data.context);
}

int destroy_context(Lock& lock, Context& context) {
  wait_for(lock, all_work_in(&context));
  CUpti_ResourceData data{};
  data.context = reinterpret_cast<CUcontext>(&context);
  raise_callback(lock, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, &data);
  Gpu& state = gpu();
  if ((state.range_profiler && state.range_profiler->context == &context) ||
      (state.pc_sampler && state.pc_sampler->context == &context)) {
    state.violations.emplace_back("a context was destroyed under a profiler");
  }
  context.is_alive = false;
  std::erase(context_stack(), &context);
  std::erase_if(state.memory, [&](const auto& entry) { return entry.second.context == &context; });
  if (state.primary == &context) state.primary = nullptr;
  return CUDA_SUCCESS;
}

void announce_module(Lock& lock, CUpti_CallbackId id, const Module& module, const void* image) {
  CUpti_ModuleResourceData description{module.load_number, 0, static_cast<const char*>(image)};
  if (image != nullptr) {
    Elf64_Ehdr header{};
    std::memcpy(&header, image, sizeof header);
    description.cubinSize = std::max<std::size_t>(header.e_shoff + header.e_shnum * header.e_shentsize,
                                                  header.e_phoff + header.e_phnum * header.e_phentsize);
  }
  CUpti_ResourceData data{};
  data.context = reinterpret_cast<CUcontext>(module.context);
  data.resourceDescriptor = &description;
  raise_callback(lock, CUPTI_CB_DOMAIN_RESOURCE, id, &data);
}

int attribute_of(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return 9;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return 4;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return 2048;
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
      return gpu().reaches_ordinary_memory ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return 1'000'000;
    default:
      return 0;
  }
}

}  // namespace

std::span<const std::string_view> functions_with_callbacks() {
  // clang-format off
  static constexpr std::string_view kNames[] = {
      "cuArray3DCreate_v2", "cuArrayDestroy", "cuCtxCreate_v4", "cuCtxDestroy_v2", "cuCtxSetFlags", "cuCtxSynchronize",
      "cuDevicePrimaryCtxRelease_v2", "cuDevicePrimaryCtxReset_v2", "cuDevicePrimaryCtxRetain", "cuFuncSetAttribute",
      "cuGraphExecChildGraphNodeSetParams", "cuGraphExecDestroy", "cuGraphExecKernelNodeSetParams_v2",
      "cuGraphExecMemcpyNodeSetParams", "cuGraphExecMemsetNodeSetParams", "cuGraphExecNodeSetParams",
      "cuGraphExecUpdate_v2", "cuGraphInstantiateWithFlags", "cuGraphLaunch", "cuGraphNodeSetEnabled",
      "cuIpcGetMemHandle", "cuIpcOpenMemHandle_v2", "cuLaunchCooperativeKernel", "cuLaunchHostFunc", "cuLaunchKernel",
      "cuLaunchKernelEx", "cuMemAllocAsync", "cuMemAllocHost_v2", "cuMemAllocManaged", "cuMemAllocPitch_v2",
      "cuMemAlloc_v2", "cuMemCreate", "cuMemExportToShareableHandle", "cuMemFreeAsync", "cuMemFreeHost", "cuMemFree_v2",
      "cuMemGetInfo_v2", "cuMemHostAlloc", "cuMemHostGetDevicePointer_v2", "cuMemHostRegister_v2",
      "cuMemHostUnregister", "cuMemMap", "cuMemSetAccess", "cuMemUnmap", "cuMemcpy2DAsync_v2", "cuMemcpy3DAsync_v2",
      "cuMemcpy3D_v2", "cuMemcpyAsync", "cuMemcpyDtoH_v2", "cuMemcpyHtoD_v2", "cuMemsetD16Async", "cuMemsetD2D16Async",
      "cuMemsetD2D32Async", "cuMemsetD2D8Async", "cuMemsetD32Async", "cuMemsetD8Async", "cuModuleGetGlobal_v2",
      "cuModuleLoadData", "cuModuleUnload", "cuProfilerStart", "cuProfilerStop", "cuStreamBeginCapture_v2",
      "cuStreamCreateWithPriority", "cuStreamEndCapture", "cuStreamQuery", "cuStreamSynchronize", "cuSurfObjectCreate",
      "cuSurfObjectDestroy", "cuTexObjectCreate", "cuTexObjectDestroy"};
  // clang-format on
  return kNames;
}

}  // namespace warpscope::fake

using namespace warpscope::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): NVIDIA's names.

// Like the real driver, it loads the library that CUDA_INJECTION64_PATH names.
CUresult cuInit(unsigned /*flags*/) {
  const char* path = std::getenv("CUDA_INJECTION64_PATH");
  void* library = path != nullptr ? dlopen(path, RTLD_NOW) : nullptr;
  if (library != nullptr) reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  return path == nullptr || library != nullptr ? CUDA_SUCCESS : CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
}

CUresult cuGetErrorName(CUresult /*error*/, const char** name) {
  *name = "CUDA_ERROR_FAKE";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13000;
  return CUDA_SUCCESS;
}

FAKE_DRIVER(cuDeviceGetCount, (int* count), { return answer(count, 1); })
FAKE_DRIVER(cuDeviceGetAttribute, (int* value, CUdevice_attribute attribute, CUdevice),
            { return answer(value, attribute_of(attribute)); })
FAKE_DRIVER(cuDeviceGetName, (char* name, int bytes, CUdevice), {
  std::strncpy(name, "Fake GPU", static_cast<std::size_t>(bytes));
  return CUDA_SUCCESS;
})
FAKE_DRIVER(cuDeviceGetUuid, (CUuuid * uuid, CUdevice), {
  *uuid = {};
  if (const char* name = std::getenv(kGpuVariable)) std::string_view(name).copy(uuid->bytes, sizeof uuid->bytes);
  return CUDA_SUCCESS;
})
FAKE_DRIVER(cuDeviceGetPCIBusId, (char*, int, CUdevice), { return CUDA_ERROR_NOT_SUPPORTED; })

FAKE_CALL(cuDevicePrimaryCtxRetain, (CUcontext * context, CUdevice device), (context, device), {
  if (gpu().primary == nullptr) gpu().primary = &add_context();
  ++gpu().primary_users;
  return announce_context(lock, context, *gpu().primary);
})
FAKE_DRIVER(cuDevicePrimaryCtxGetState, (CUdevice, unsigned* /*flags*/, int* is_active),
            { return answer(is_active, gpu().primary != nullptr); })
FAKE_CALL(cuDevicePrimaryCtxRelease_v2, (CUdevice device), (device), {
  if (--gpu().primary_users > 0 || gpu().primary == nullptr) return CUDA_SUCCESS;
  return destroy_context(lock, *gpu().primary);
})
FAKE_CALL(cuDevicePrimaryCtxReset_v2, (CUdevice device), (device), { return destroy_context(lock, *gpu().primary); })
FAKE_CALL(cuCtxCreate_v4, (CUcontext * context, CUctxCreateParams* params, unsigned flags, CUdevice device),
          (context, params, flags, device),
          { return announce_context(lock, context, *context_stack().emplace_back(&add_context())); })
FAKE_CALL(cuCtxDestroy_v2, (CUcontext context), (context), {
  // The real one takes its time too, so that other threads get in.
  lock.unlock();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  lock.lock();
  return destroy_context(lock, object_of<Context>(context));
})
FAKE_DRIVER(cuCtxSetCurrent, (CUcontext context), {
  context_stack() = {&object_of<Context>(context)};
  return CUDA_SUCCESS;
})
FAKE_DRIVER(cuCtxPushCurrent, (CUcontext context), {
  if (!check_alive(reinterpret_cast<Context*>(context))) return CUDA_ERROR_INVALID_CONTEXT;
  context_stack().push_back(&object_of<Context>(context));
  return CUDA_SUCCESS;
})
FAKE_DRIVER(cuCtxPopCurrent, (CUcontext*), {
  context_stack().pop_back();
  return CUDA_SUCCESS;
})
FAKE_DRIVER(cuCtxGetCurrent, (CUcontext * context),
            { return answer(context, reinterpret_cast<CUcontext>(current_context())); })
FAKE_DRIVER(cuCtxGetFlags, (unsigned* flags), { return answer(flags, current_context()->flags); })
FAKE_CALL(cuCtxSetFlags, (unsigned flags), (flags), { return answer(&current_context()->flags, flags); })
FAKE_DRIVER(cuCtxGetDevice, (CUdevice * device), { return answer(device, 0); })

CUresult cuCtxSynchronize() {
  return serve_with_callbacks("cuCtxSynchronize", nullptr,
                              [](Lock& lock) { return wait_for_context(lock, current_context()); });
}
CUresult cuProfilerStart() {
  return serve_with_callbacks("cuProfilerStart", nullptr, [](Lock&) { return CUDA_SUCCESS; });
}
CUresult cuProfilerStop() {
  return serve_with_callbacks("cuProfilerStop", nullptr, [](Lock&) { return CUDA_SUCCESS; });
}

FAKE_CALL(cuStreamCreateWithPriority, (CUstream * stream, unsigned flags, int priority), (stream, flags, priority),
          { return hand_out(stream, add_stream(current_context())); })
FAKE_DRIVER(cuStreamDestroy, (CUstream stream),
            { return check_alive(stream_of(stream).context) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE; })
FAKE_DRIVER(cuStreamGetAttribute, (CUstream, CUstreamAttrID, CUstreamAttrValue*), { return CUDA_ERROR_NOT_SUPPORTED; })
FAKE_DRIVER(cuStreamGetCaptureInfo,
            (CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*, const CUgraphNode**, const CUgraphEdgeData**,
             size_t*),
            { return CUDA_ERROR_NOT_SUPPORTED; })
FAKE_DRIVER(cuStreamGetGreenCtx, (CUstream, CUgreenCtx*), { return CUDA_ERROR_NOT_SUPPORTED; })
FAKE_DRIVER(cuStreamGetCtx, (CUstream stream, CUcontext* context),
            { return hand_out(context, *stream_of(stream).context); })
FAKE_CALL(cuStreamQuery, (CUstream stream), (stream),
          { return stream_of(stream).queue.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; })
FAKE_CALL(cuStreamSynchronize, (CUstream stream), (stream), { return wait_for(lock, all_work_in(stream_of(stream))); })
FAKE_DRIVER(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned), {
  const auto has_come = [awaited = object_of<Event>(event)](std::uint64_t) { return has_happened(awaited); };
  return submit(lock, stream_of(stream), Task{.can_finish = has_come});
})

FAKE_DRIVER(cuEventCreate, (CUevent * event, unsigned), { return hand_out(event, gpu().events.emplace_back()); })
FAKE_DRIVER(cuEventDestroy, (CUevent), { return CUDA_SUCCESS; })
FAKE_DRIVER(cuEventElapsedTime, (float*, CUevent, CUevent), { return CUDA_ERROR_NOT_SUPPORTED; })
FAKE_DRIVER(cuEventQuery, (CUevent event),
            { return has_happened(object_of<Event>(event)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; })
FAKE_DRIVER(cuEventRecord, (CUevent event, CUstream stream),
            { return answer(&object_of<Event>(event), all_work_in(stream_of(stream))); })
FAKE_DRIVER(cuCtxRecordEvent, (CUcontext context, CUevent event), {
  forbid_during_capture(&object_of<Context>(context), "cuCtxRecordEvent");
  return answer(&object_of<Event>(event), all_work_in(&object_of<Context>(context)));
})

// A cubin is the program's, or a copy of it. Anything else is the profiler's fatbin.
FAKE_CALL(cuModuleLoadData, (CUmodule * handle, const void* image), (handle, image), {
  Module& module =
      gpu().modules.emplace_back(Module{current_context(), static_cast<std::uint32_t>(gpu().modules.size() + 1)});
  if (std::memcmp(image, ELFMAG, SELFMAG) == 0) {
    module.tally = allocate_on_device(sizeof(Word), module.context);
    announce_module(lock, CUPTI_CBID_RESOURCE_MODULE_LOADED, module, image);
  }
  return hand_out(handle, module);
})
FAKE_CALL(cuModuleUnload, (CUmodule handle), (handle), {
  const Module& module = object_of<Module>(handle);
  if (!check_alive(module.context)) return CUDA_ERROR_INVALID_HANDLE;
  const int result = wait_for_context(lock, module.context);
  announce_module(lock, CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, module, nullptr);
  gpu().memory.erase(module.tally);
  return result;
})
FAKE_DRIVER(cuModuleGetFunction, (CUfunction * function, CUmodule module, const char* name), {
  return hand_out(function, gpu().functions.emplace_back(Function{name, &object_of<Module>(module)}));
})
FAKE_CALL(cuModuleGetGlobal_v2, (CUdeviceptr * address, size_t* bytes, CUmodule module, const char* name),
          (address, bytes, module, name), {
            *bytes = sizeof(Word);
            return answer(address, object_of<Module>(module).tally);
          })

FAKE_DRIVER(cuFuncLoad, (CUfunction), { return CUDA_SUCCESS; })
FAKE_DRIVER(cuFuncGetModule, (CUmodule * module, CUfunction function), {
  return function != nullptr ? hand_out(module, *object_of<Function>(function).module) : CUDA_ERROR_INVALID_HANDLE;
})
FAKE_DRIVER(cuFuncGetName, (const char** name, CUfunction function),
            { return answer(name, object_of<Function>(function).name.c_str()); })
FAKE_DRIVER(cuFuncGetAttribute, (int* value, CUfunction_attribute attribute, CUfunction function),
            { return answer(value, object_of<Function>(function).attributes[attribute]); })
FAKE_CALL(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
          (function, attribute, value), { return answer(&object_of<Function>(function).attributes[attribute], value); })
FAKE_DRIVER(cuFuncGetParamInfo, (CUfunction function, size_t index, size_t* offset, size_t* bytes), {
  if (index >= (object_of<Function>(function).name == "narrow" ? 2 : Node().arguments.size()))
    return CUDA_ERROR_INVALID_VALUE;
  *offset = index * sizeof(Word);
  return answer(bytes, sizeof(Word));
})
FAKE_DRIVER(cuKernelGetAttribute, (int*, CUfunction_attribute, CUkernel, CUdevice),
            { return CUDA_ERROR_INVALID_HANDLE; })
FAKE_DRIVER(cuKernelGetFunction, (CUfunction*, CUkernel), { return CUDA_ERROR_INVALID_HANDLE; })

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
