#include "collector/call_table.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>

namespace warpscope::collector {
namespace {

using nvidia::driver;

// Shell patterns. A call with a rule of its own is never looked up here.
constexpr const char* kHarmless[] = {"cuInit",
                                     "cuGet*",
                                     "cuDriverGet*",
                                     "cuDeviceGet*",
                                     "cuDeviceTotalMem*",
                                     "cuDeviceCanAccessPeer",
                                     "cuDeviceComputeCapability",
                                     "cuDevicePrimaryCtxGetState",
                                     "cuDevicePrimaryCtxSetFlags*",
                                     "cuDeviceSetMemPool",
                                     "cuCtxGet*",
                                     "cuCtxSetCurrent",
                                     "cuCtxPushCurrent*",
                                     "cuCtxPopCurrent*",
                                     "cuCtxRecordEvent",
                                     "cuCtxWaitEvent",
                                     "cuEventCreate",
                                     "cuEventDestroy*",
                                     "cuEventRecord*",
                                     "cuEventQuery",
                                     "cuEventElapsedTime*",
                                     "cuStreamGet*",
                                     "cuStreamQuery",
                                     "cuStreamIsCapturing",
                                     "cuStreamWaitEvent",
                                     "cuStreamDestroy*",
                                     "cuStreamSetAttribute",
                                     "cuStreamCopyAttributes",
                                     "cuStreamUpdateCaptureDependencies*",
                                     "cuThreadExchangeStreamCaptureMode",
                                     "cuFuncGet*",
                                     "cuFuncIsLoaded",
                                     "cuFuncLoad",
                                     "cuKernelGet*",
                                     "cuOccupancy*",
                                     "cuModuleGet*",
                                     "cuModuleEnumerateFunctions",
                                     "cuLibraryLoad*",
                                     "cuLibraryGet*",
                                     "cuLibraryEnumerateKernels",
                                     "cuLink*",
                                     "cuPointerGetAttribute*",
                                     "cuMemGetAddressRange*",
                                     "cuMemGetAllocation*",
                                     "cuMemGetAccess",
                                     "cuMemGet*MemPool",
                                     "cuMemHostGetFlags",
                                     "cuMemRangeGetAttribute*",
                                     "cuMemAddressReserve",
                                     "cuMemAddressFree",
                                     "cuMemRelease",
                                     "cuMemRetainAllocationHandle",
                                     "cuMemPoolCreate",
                                     "cuMemPoolGet*",
                                     "cuMemPoolSetAttribute",
                                     "cuMemAdvise*",
                                     "cuTensorMap*",
                                     "cuTexObjectCreate",
                                     "cuTexObjectGet*",
                                     "cuSurfObjectGet*",
                                     "cuArray*Get*",
                                     "cuUserObject*",
                                     "cuGraphCreate",
                                     "cuGraphDestroy*",
                                     "cuGraphClone",
                                     "cuGraphAdd*",
                                     "cuGraphRemove*",
                                     "cuGraph*Get*",
                                     "cuGraphNodeFindInClone",
                                     "cuGraph[KMHB]*NodeSetParams*",
                                     "cuGraphNodeSetParams",
                                     "cuGraphKernelNode*Attribute*",
                                     "cuGraph*UserObject",
                                     "cuGraphEvent*",
                                     "cuGraphExecEvent*",
                                     "cuGraphExecHostNodeSetParams",
                                     "cuGraphDebugDotPrint",
                                     "cuGraphUpload",
                                     "cuGraphConditionalHandleCreate",
                                     "cuLogs*",
                                     "cuCoredumpGet*",
                                     "cuMulticastGetGranularity"};

// A replay launches with the function's settings as they are then, so changing one ends a window that may hold it.
void before_setting(Session& session, Handle function, CUfunction_attribute attribute, int value, CUdevice device) {
  if (!session.strategy->minds_barriers() || !session.functions.was_seen(function)) return;
  int current = 0;
  const bool read =
      driver().cuFuncGetAttribute(&current, attribute, nvidia::from_handle<CUfunction>(function)) == CUDA_SUCCESS ||
      driver().cuKernelGetAttribute(&current, attribute, nvidia::from_handle<CUkernel>(function), device) ==
          CUDA_SUCCESS;
  const bool only_allows_more = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value > current;
  if (!read || (value != current && !only_allows_more)) session.strategy->before_barrier({"cuFuncSetAttribute"});
}

// Every thread has its own stream behind the one per-thread handle.
Handle stream_key(CUstream stream) {
  return stream == CU_STREAM_PER_THREAD ? static_cast<Handle>(gettid()) : nvidia::to_handle(stream);
}

void add_function_calls(CallRules& rules) {
  rules["cuFuncSetAttribute"] = {Role::kChange, [](Session& session, const Call& call) {
                                   const auto& params = call.params<cuFuncSetAttribute_params>();
                                   before_setting(session, nvidia::to_handle(params.hfunc), params.attrib, params.value,
                                                  0);
                                 }};
  rules["cuKernelSetAttribute"] = {Role::kChange, [](Session& session, const Call& call) {
                                     const auto& params = call.params<cuKernelSetAttribute_params>();
                                     before_setting(session, nvidia::to_handle(params.kernel), params.attrib,
                                                    params.val, params.dev);
                                   }};
  // Each of these has the module that it returns as its first parameter.
  for (const char* name :
       {"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadFatBinary", "cuLibraryGetModule"}) {
    rules[name] = {Role::kNoted, [](Session&, const Call&) { CubinRegistry::begin_call(); },
                   [](Session& session, const Call& call) {
                     session.cubins.bind_loaded_in_call(nvidia::to_handle(*call.params<CUmodule*>()));
                   }};
  }
  for (const char* name : {"cuModuleUnload", "cuLibraryUnload"}) {
    rules[name] = {Role::kBarrier, nullptr, [](Session& session, const Call&) { session.forget_freed_memory(); }};
  }
}

void add_control_calls(CallRules& rules) {
  for (const char* name : {"cuCtxSynchronize", "cuCtxSynchronize_v2", "cuStreamSynchronize", "cuEventSynchronize"}) {
    rules[name] = {Role::kSynchronize};
  }
  for (const char* name : {"cuStreamCreate", "cuStreamCreateWithPriority", "cuGreenCtxStreamCreate"}) {
    rules[name] = {Role::kNoted, [](Session& session, const Call&) { session.idle.kernels_may_wait(); }};
  }
  rules["cuProfilerStart"] = {Role::kNoted, [](Session& session, const Call&) { session.profiler_started(); }};
  rules["cuProfilerStop"] = {Role::kNoted, [](Session& session, const Call&) { session.profiler_stopped(); }};

  for (const char* name : {"cuCtxDestroy_v2", "cuDevicePrimaryCtxRelease", "cuDevicePrimaryCtxRelease_v2",
                           "cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxReset_v2", "cuGreenCtxDestroy"}) {
    rules[name] = {Role::kBarrier, [](Session& session, const Call&) { session.leave_contexts(); },
                   [](Session& session, const Call&) { session.forget_freed_memory(); }};
  }
  rules["cuDevicePrimaryCtxRetain"] = {Role::kChange};
  for (const char* name : {"cuStreamBeginCapture", "cuStreamBeginCapture_v2", "cuStreamBeginCaptureToGraph"}) {
    rules[name] = {Role::kBarrier, [](Session& session, const Call&) { session.strategy->before_capture(); },
                   [](Session& session, const Call& call) {
                     session.capturing_streams.insert(stream_key(call.stream(call.params<CUstream>())));
                     session.idle.set_capturing(true);
                   }};
  }
  // A capture ends even if the call fails, as it does when the capture was spoiled.
  rules["cuStreamEndCapture"] = {Role::kChange, [](Session& session, const Call& call) {
                                   session.capturing_streams.erase(stream_key(call.stream(call.params<CUstream>())));
                                   session.idle.set_capturing(!session.capturing_streams.empty());
                                 }};
}

const CallRules& all_rules() {
  static const auto* const kRules = [] {
    auto* rules = new CallRules;
    add_function_calls(*rules);
    add_control_calls(*rules);
    add_work_calls(*rules);
    add_memory_calls(*rules);
    add_graph_calls(*rules);
    return rules;
  }();
  return *kRules;
}

}  // namespace

NamedRule rule_for(std::string_view function) {
  constexpr std::size_t kSuffixLength = 5;
  const bool per_thread = function.ends_with("_ptsz") || function.ends_with("_ptds");
  NamedRule named{std::string(function.substr(0, function.size() - (per_thread ? kSuffixLength : 0))), {}, per_thread};
  if (const auto own = all_rules().find(named.name); own != all_rules().end()) {
    named.rule = own->second;
  } else if (!named.name.starts_with("cuGraphics") && std::ranges::any_of(kHarmless, [&](const char* pattern) {
               return fnmatch(pattern, named.name.c_str(), 0) == 0;
             })) {
    named.rule.role = Role::kHarmless;
  }
  return named;
}

bool is_captured(const Session& session, CUstream stream) {
  if (!session.idle.capturing()) return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return driver().cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace warpscope::collector
