#include "nvidia/cupti/activity_tracer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace warpscope::nvidia {
namespace {

constexpr std::size_t kBufferBytes = kMiB;
constexpr CUpti_ActivityKind kKinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                         CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

template <class Activity>
TraceRecord common_fields(const Activity& activity, EventKind kind) {
  TraceRecord record;
  record.kind = kind;
  record.correlation = activity.correlationId;
  record.graph_node = static_cast<std::uint32_t>(activity.graphNodeId);  // The upper half numbers the graph.
  record.from_graph = activity.graphNodeId != 0;
  record.device = activity.deviceId;
  record.context = activity.contextId;
  record.timing = {activity.start, activity.end, activity.streamId, std::nullopt};
  if constexpr (requires { activity.bytes; }) record.bytes = activity.bytes;
  return record;
}

template <class Number>
Dim3 dim3_of(Number x, Number y, Number z) {
  const auto at_least_one = [](Number size) { return std::max(static_cast<std::uint32_t>(size), 1U); };
  return {at_least_one(x), at_least_one(y), at_least_one(z)};
}

// Later versions of these structs only add fields at the end.
std::optional<TraceRecord> read_record(const CUpti_Activity& activity) {
  if (activity.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel10&>(activity);
    TraceRecord record = common_fields(kernel, EventKind::kKernel);
    record.kernel = kernel.name != nullptr ? kernel.name : "";
    record.shape = {dim3_of(kernel.gridX, kernel.gridY, kernel.gridZ),
                    dim3_of(kernel.blockX, kernel.blockY, kernel.blockZ),
                    dim3_of(kernel.clusterX, kernel.clusterY, kernel.clusterZ),
                    kernel.registersPerThread,
                    static_cast<std::uint32_t>(kernel.staticSharedMemory),
                    static_cast<std::uint32_t>(kernel.dynamicSharedMemory),
                    kernel.localMemoryPerThread};
    record.timing.shared_config_bytes = std::uint32_t{kernel.sharedMemoryExecuted};
    return record;
  }
  if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy6&>(activity);
    if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) return common_fields(copy, EventKind::kUpload);
    return common_fields(copy,
                         copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? EventKind::kDownload : EventKind::kCopy);
  }
  if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    return common_fields(reinterpret_cast<const CUpti_ActivityMemcpyPtoP4&>(activity), EventKind::kCopy);
  }
  if (activity.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    return common_fields(reinterpret_cast<const CUpti_ActivityMemset4&>(activity), EventKind::kFill);
  }
  return std::nullopt;
}

}  // namespace

ActivityTracer& ActivityTracer::instance() {
  static auto* const kTracer = new ActivityTracer;
  return *kTracer;
}

void ActivityTracer::lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) noexcept {
  *buffer = static_cast<std::uint8_t*>(std::malloc(kBufferBytes));
  *bytes = *buffer != nullptr ? kBufferBytes : 0;
  *most_records = 0;
}

void ActivityTracer::read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t /*bytes*/,
                                 std::size_t used_bytes) noexcept {
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(buffer, std::free);
  ActivityTracer& tracer = instance();
  try {
    const std::lock_guard lock(tracer.mutex_);
    for (CUpti_Activity* at = nullptr;;) {
      const CUptiResult result = cupti().cuptiActivityGetNextRecord(buffer, used_bytes, &at);
      if (result == CUPTI_ERROR_MAX_LIMIT_REACHED) break;
      check(result, "read the activity trace");
      std::optional<TraceRecord> record = read_record(*at);
      const bool finished = record && record->timing.start_ns != 0 && record->timing.end_ns >= record->timing.start_ns;
      if (finished) tracer.records_.push_back(std::move(*record));
    }
    std::size_t dropped = 0;
    cupti().cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    tracer.dropped_ += dropped;
  } catch (...) {
    ++tracer.dropped_;
  }
}

void ActivityTracer::set_enabled(bool enabled) {
  if (enabled_.exchange(enabled) == enabled) return;
  if (enabled) check(cupti().cuptiActivityRegisterCallbacks(lend_buffer, read_buffer), "set up the activity trace");
  for (const CUpti_ActivityKind kind : kKinds) {
    check(enabled ? cupti().cuptiActivityEnable(kind) : cupti().cuptiActivityDisable(kind),
          "switch the activity trace");
  }
}

std::vector<TraceRecord> ActivityTracer::drain(bool idle) {
  // This fails once the context is lost, and then the launches say that they have no time.
  const bool failed =
      enabled_ && cupti().cuptiActivityFlushAll(idle ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0) != CUPTI_SUCCESS;
  if (failed && idle) ++dropped_;
  const std::lock_guard lock(mutex_);
  return std::exchange(records_, {});
}

std::uint64_t ActivityTracer::now_ns() const {
  std::uint64_t now = 0;
  check(cupti().cuptiGetTimestamp(&now), "read the trace's clock");
  return now;
}

}  // namespace warpscope::nvidia
