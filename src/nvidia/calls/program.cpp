#include "nvidia/calls/program.h"

#include "engine/core/retry.h"
#include "nvidia/calls/pointer_facts.h"

namespace warpscope::nvidia {

Program::Program(ProcessState& state, std::function<void(const DeviceInfo&)> gpu_seen)
    : process(state), contexts(state, std::move(gpu_seen)), functions(state.cubins, [this](const Region& variable) {
        // If the host has asked for it first, its start state is in the snapshot already.
        if (process.memory.find(variable.span.address) != nullptr) {
          process.memory.set_module(variable.span.address, variable.module);
        } else {
          add_memory(variable);
        }
      }) {}

bool Program::is_captured(CUstream stream) const {
  if (!process.idle.capturing() && !process.is_late) return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUresult result = with_retries([&] { return driver().cuStreamIsCapturing(stream, &status); });
  // The default stream cannot be used during a capture, so the program's call will fail.
  if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) return true;
  check(result, "read a stream");
  if (status == CU_STREAM_CAPTURE_STATUS_NONE) return false;
  // It may have begun before a late start. Waiting for the GPU would spoil it all the same.
  process.idle.set_capturing(true);
  return true;
}

void Program::discover_pinned_memory(const CopyWork& copy) const {
  const CopySide& host = copy.to.on_host ? copy.to : copy.from;
  if (!host.on_host || process.memory.find(host.address) != nullptr) return;
  const PointerFacts facts = facts_of(host.address);
  if (facts.is_allocated())
    process.memory.add({.span = {facts.start, facts.bytes}, .kind = MemoryKind::kHost, .tier = Tier::kHost});
}

void Program::add_memory(const Region& region) const {
  process.memory.add(region);
  const bool is_managed = region.kind == MemoryKind::kHost && region.tier == Tier::kDevice;
  if (region.kind == MemoryKind::kShared || is_managed) process.idle.kernels_may_wait();
  mode().memory_added(region);
}

void Program::forget_freed_memory() {
  functions.forget_all();
  process.memory.remove_if([](const Region& region) {
    const bool is_freed_silently = region.module != 0 || region.kind == MemoryKind::kHost;
    return is_freed_silently && !facts_of(region.span.address).is_allocated();
  });
}

}  // namespace warpscope::nvidia
