#include "collector/session.h"

#include <unistd.h>

#include <utility>

#include "collector/memory_calls.h"
#include "collector/nvtx_tracker.h"

namespace warpscope::collector {

Session::Session(const spool::RunFolder& run_folder, std::string process_name, Plan run_plan, RecordSink& records,
                 Tracer& tracer)
    : folder(run_folder),
      name(std::move(process_name)),
      plan(std::move(run_plan)),
      sink(records),
      journal(plan.filters, sink, tracer, [this] { return paused_by(); }),
      cubins(sink, plan.metrics.pc_samples || plan.metrics.instruction_counts),
      functions(cubins,
                [this](const Region& variable) {
                  // The host may have asked for it first, and its start state is in the snapshot already.
                  const bool known = memory.find(variable.span.address) != nullptr;
                  known ? memory.set_module(variable.span.address, variable.module) : add_memory(variable);
                }),
      watchdog_([this](const std::string& what) {
        sink.emit(record::Notice{true, "the watchdog ended the program, because " + what +
                                           " did not finish under the profiler. Leave it out with --exclude-kernel, "
                                           "or use --replay-mode app-range"});
        _exit(1);
      }),
      profiler_on_(plan.profile_from_start) {}

Session::~Session() = default;

const char* Session::paused_by() const {
  const spool::Switchboard& board = folder.switchboard();
  if (board.capture % 2 == 0 || board.write_errno != 0) return "--delay, --duration or --toggle-signal";
  if (profiler_on_) return nullptr;
  return plan.profile_from_start ? "cudaProfilerStop" : "--profile-from-start off";
}

nvidia::CudaDevice& Session::device_of(CUcontext context) {
  if (const auto known = devices_.find(context); known != devices_.end()) return *known->second;
  const nvidia::ContextScope scope(context);
  CUdevice ordinal = 0;
  nvidia::check(nvidia::driver().cuCtxGetDevice(&ordinal), "find a context's GPU");
  if (!described_.contains(ordinal)) {
    const DeviceInfo& info = described_[ordinal] = nvidia::describe_device(ordinal);
    sink.emit(info);
    write_file(folder.path() / ("gpu-" + info.uuid + "." + name), "");
  }
  auto& device = devices_[context] = std::make_unique<nvidia::CudaDevice>(context, described_.at(ordinal));
  idle.add(*device);
  if (devices_.size() > 1) idle.kernels_may_wait();
  return *device;
}

void Session::leave_contexts() {
  for (const auto& [context, device] : devices_) {
    strategy->before_context_ends(*device);
    device->release_everything();
  }
}

void Session::context_destroyed(CUcontext context) {
  const Handle handle = nvidia::to_handle(context);
  if (auto node = devices_.extract(context)) idle.remove(*node.mapped());
  memory.remove_if([&](const Region& region) { return region.context == handle; });
  memory.remove_surfaces(handle);
}

void Session::forget_freed_memory() {
  functions.forget_all();
  memory.remove_if([](const Region& region) {
    const bool freed_silently = region.module != 0 || region.kind == MemoryKind::kHost;
    return freed_silently && !is_allocated(region.span.address);
  });
}

void Session::add_memory(const Region& region) {
  memory.add(region);
  if (region.kind == MemoryKind::kShared || region.exposed) idle.kernels_may_wait();
  strategy->memory_added(region);
}

void Session::begin_region(const std::string& label) {
  if (std::exchange(in_region_, true)) return;
  if (!std::exchange(marked_any_, true)) sink.emit(record::RegionMarked{});
  strategy->region_began(label);
}

void Session::profiler_started() {
  profiler_on_ = true;
  if (!plan.nvtx_marks_regions) begin_region("profiler range");
}

void Session::profiler_stopped() {
  profiler_on_ = false;
  if (plan.nvtx_marks_regions) return;
  in_region_ = false;
  strategy->region_ended();
}

void Session::nvtx_changed(std::uint64_t token, bool opened, const std::string& label) {
  if (opened && !in_region_ && journal.selector().passes_nvtx(NvtxTracker::instance().covering())) {
    region_token_ = token;
    begin_region(label);
  } else if (!opened && in_region_ && token == region_token_) {
    in_region_ = false;
    strategy->region_ended();
  }
}

}  // namespace warpscope::collector
