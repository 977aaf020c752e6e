#include "nvidia/calls/call_table.h"

#include <fnmatch.h>

namespace warpscope::nvidia {
namespace {

// Shell patterns. A call with a rule of its own is never looked up here.
constexpr const char* kHarmless[] = {"cuInit",
                                     "cuGet*",
                                     "cuDriverGet*",
                                     "cuDeviceGet*",
                                     "cuDeviceTotalMem*",
                                     "cuDeviceCanAccessPeer",
                                     "cuDeviceComputeCapability",
                                     "cuDevicePrimaryCtxGetState",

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
                                     "cuMemGetAttribute*",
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

                                     "cuGraphConditionalHandleCreate",
                                     "cuLogs*",
                                     "cuEGLApiInit",
                                     "cuCoredumpGet*",
                                     "cuMulticastGetGranularity"};

constexpr const char* kAllocating[] = {"cuMemAlloc*", "cuMemFree*", "cuMemHostAlloc", "cuMemHost*egister*",
                                       "cuMemCreate", "cuMemMap",   "cuMemUnmap",     "cuMemSetAccess"};

const CallRules& all_rules() {
  static const auto* const kRules = [] {
    auto* rules = new CallRules;
    for (const auto add : {add_context_calls, add_module_calls, add_work_calls, add_graph_calls, add_memory_calls,
                           add_sharing_calls, add_virtual_memory_calls})
      add(*rules);
    return rules;
  }();
  return *kRules;
}

}  // namespace

CUstream Call::stream(CUstream given) const {
  return given == nullptr && data.rule->per_thread_default_stream ? CU_STREAM_PER_THREAD : given;
}

void add_rule(CallRules& rules, std::initializer_list<const char*> functions, const CallRule& rule) {
  for (const char* function : functions) rules[function] = rule;
}

NamedRule rule_for(std::string_view function) {
  constexpr std::size_t kSuffixLength = 5;
  const bool per_thread = function.ends_with("_ptsz") || function.ends_with("_ptds");
  NamedRule named{std::string(function.substr(0, function.size() - (per_thread ? kSuffixLength : 0))), {}, per_thread};
  const auto matches_name = [&](const char* pattern) { return fnmatch(pattern, named.name.c_str(), 0) == 0; };
  named.allocates = std::ranges::any_of(kAllocating, matches_name);
  if (const auto own = all_rules().find(named.name); own != all_rules().end()) {
    named.rule = own->second;
  } else if (!named.name.starts_with("cuGraphics") && std::ranges::any_of(kHarmless, matches_name)) {
    named.rule.role = CallRole::kHarmless;
  } else {
    named.is_listed = false;
  }
  return named;
}

}  // namespace warpscope::nvidia
