// The driver calls about contexts, streams and the profiler itself.
#include <unistd.h>

#include "base/threads.h"
#include "nvidia/calls/call_table.h"

namespace warpscope::nvidia {
namespace {

// After such a call, a stream may be waiting for the very thread that the collector holds.
void streams_may_wait(Program& program, const Call& /*call*/) { program.process.idle.kernels_may_wait(); }

void stream_attribute_set(Program& program, const Call& /*call*/) { program.has_stream_attributes = true; }

void green_context_created(Program& program, const Call& /*call*/) { program.has_green_contexts = true; }

// Every thread has its own stream behind the one per-thread handle.
Handle stream_key(const Call& call) {
  CUstream stream = call.stream(call.params<CUstream>());
  return stream == CU_STREAM_PER_THREAD ? thread_id() : to_handle(stream);
}

void before_capture(Program& program, const Call& call) { program.mode().before_stream_capture(call.lock); }

void capture_began(Program& program, const Call& call) {
  program.process.idle.set_capturing(true);
  program.capturing_streams.insert(stream_key(call));
}

void before_capture_ends(Program& program, const Call& call) {
  program.capturing_streams.erase(stream_key(call));
  program.process.idle.set_capturing(!program.capturing_streams.empty());
}

void primary_retained(Program& program, const Call& call) {
  const auto& params = call.params<cuDevicePrimaryCtxRetain_params>();
  program.contexts.primary_retained(params.dev, *params.pctx);
}

void before_primary_release(Program& program, const Call& call) {
  program.contexts.before_primary_release(call.lock, call.params<CUdevice>());
}

void before_primary_reset(Program& program, const Call& call) {
  program.contexts.before_primary_reset(call.lock, call.params<CUdevice>());
}

void before_destroy(Program& program, const Call& call) {
  program.contexts.leave(call.lock,
                         [&](const CudaDevice& device) { return device.handle() == call.params<CUcontext>(); });
}

// A green context has a handle of another kind, so it cannot be told from the rest.
void before_green_destroy(Program& program, const Call& call) {
  program.contexts.leave(call.lock, [](const CudaDevice&) { return true; });
}

void context_gone(Program& program, const Call& /*call*/) { program.forget_freed_memory(); }

}  // namespace

void add_context_calls(CallRules& rules) {
  using enum CallRole;
  rules["cuProfilerStart"] = {kProfilerStart};
  rules["cuProfilerStop"] = {kProfilerStop};
  add_rule(rules, {"cuCtxSynchronize", "cuCtxSynchronize_v2", "cuStreamSynchronize", "cuEventSynchronize"},
           {kSynchronize});
  add_rule(rules, {"cuStreamCreate", "cuStreamCreateWithPriority", "cuGreenCtxStreamCreate"},
           {kNoted, streams_may_wait});
  add_rule(rules,
           {"cuLaunchHostFunc", "cuLaunchHostFunc_v2", "cuStreamAddCallback", "cuStreamWaitValue32",
            "cuStreamWaitValue32_v2", "cuStreamWaitValue64", "cuStreamWaitValue64_v2", "cuStreamBatchMemOp",
            "cuStreamBatchMemOp_v2", "cuWaitExternalSemaphoresAsync", "cuIpcOpenEventHandle"},
           {kBoundary, streams_may_wait});

  add_rule(rules,
           {"cuStreamBeginCapture", "cuStreamBeginCapture_v2", "cuStreamBeginCaptureToGraph",
            "cuStreamBeginRecaptureToGraph"},
           {kBoundary, before_capture, capture_began});
  // A capture ends even if the call fails, as it does when the capture was spoiled.
  rules["cuStreamEndCapture"] = {kChange, before_capture_ends};

  rules["cuDevicePrimaryCtxRetain"] = {.role = kChange, .exit = primary_retained};
  add_rule(rules, {"cuDevicePrimaryCtxRelease", "cuDevicePrimaryCtxRelease_v2"},
           {kBoundary, before_primary_release, context_gone});
  add_rule(rules, {"cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxReset_v2"},
           {kBoundary, before_primary_reset, context_gone});
  rules["cuCtxDestroy_v2"] = {kBoundary, before_destroy, context_gone};
  rules["cuStreamSetAttribute"] = {kNoted, stream_attribute_set};
  rules["cuGreenCtxCreate"] = {kBoundary, green_context_created};
  rules["cuGreenCtxDestroy"] = {kBoundary, before_green_destroy, context_gone};
}

}  // namespace warpscope::nvidia
