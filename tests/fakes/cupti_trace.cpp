// The fake CUPTI's callbacks and activity trace.
#include <algorithm>
#include <cstring>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {

namespace {

// Every record takes this much of a buffer, whatever its kind.
constexpr std::size_t kRecordBytes = sizeof(CUpti_ActivityKernel10);

template <class Activity>
Activity activity_of(const Task& task, const Stream& stream, std::uint64_t end_ns) {
  Activity activity{};
  activity.kind = task.kind;
  activity.start = task.start_ns;
  activity.end = end_ns;
  activity.correlationId = task.correlation;
  activity.graphNodeId = task.graph_node;
  activity.contextId = stream.context->id;
  activity.streamId = stream.id;
  return activity;
}

void write_record(std::uint8_t* into, const Task& task, const Stream& stream, std::uint64_t end_ns) {
  const auto write = [&](const auto& activity) {
    static_assert(sizeof activity <= kRecordBytes);
    std::memcpy(into, &activity, sizeof activity);
  };
  if (task.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    write(activity_of<CUpti_ActivityMemcpy6>(task, stream, end_ns));
  } else if (task.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    write(activity_of<CUpti_ActivityMemset4>(task, stream, end_ns));
  } else {
    auto kernel = activity_of<CUpti_ActivityKernel10>(task, stream, end_ns);
    kernel.name = task.function->name.c_str();
    write(kernel);
  }
}

bool is_named_in(const char* variable, CUpti_CallbackId id) {
  const char* name = std::getenv(variable);
  return name != nullptr && functions_with_callbacks()[id - 1] == name;
}

int flush(Lock& lock) {
  Gpu& state = gpu();
  while (!state.traced.empty()) {
    std::uint8_t* buffer = nullptr;
    std::size_t bytes = 0;
    std::size_t most_records = 0;
    state.request_buffer(&buffer, &bytes, &most_records);
    const std::size_t count = std::min(state.traced.size(), bytes / kRecordBytes);
    for (std::size_t at = 0; at < count; ++at) {
      write_record(buffer + at * kRecordBytes, state.traced[at].first, *state.traced[at].second, state.ends_ns[at]);
    }
    state.traced.erase(state.traced.begin(), state.traced.begin() + static_cast<std::ptrdiff_t>(count));
    state.ends_ns.erase(state.ends_ns.begin(), state.ends_ns.begin() + static_cast<std::ptrdiff_t>(count));
    const CUpti_BuffersCallbackCompleteFunc complete = state.complete_buffer;
    lock.unlock();
    complete(nullptr, 0, buffer, bytes, count * kRecordBytes);
    lock.lock();
  }
  return CUPTI_SUCCESS;
}

}  // namespace
}  // namespace warpscope::fake

using namespace warpscope::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): NVIDIA's names.

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = 130001;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** name) {
  *name = "CUPTI_ERROR_FAKE";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetLastError() { return CUPTI_SUCCESS; }

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, uint32_t id, const char** name) {
  if (id == 0 || id > functions_with_callbacks().size()) return CUPTI_ERROR_INVALID_PARAMETER;
  if (is_named_in(kUnnamedCallVariable, id)) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = functions_with_callbacks()[id - 1].data();
  return CUPTI_SUCCESS;
}

FAKE_CUPTI(cuptiSubscribe_v2,
           (CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void* subscriber, CUpti_SubscriberParams*), {
             if (gpu().callback != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
             gpu().subscriber = subscriber;
             return answer(&gpu().callback, callback);
           })
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback, void* subscriber) {
  return cuptiSubscribe_v2(handle, callback, subscriber, nullptr);
}
FAKE_CUPTI(cuptiUnsubscribe, (CUpti_SubscriberHandle), {
  gpu().enabled_calls.clear();
  return answer(&gpu().callback, nullptr);
})
FAKE_CUPTI(cuptiEnableCallback, (uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain, CUpti_CallbackId id), {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return CUPTI_SUCCESS;
  if (is_named_in(kRefusedCallVariable, id)) return CUPTI_ERROR_INVALID_PARAMETER;
  gpu().enabled_calls.insert(id);
  return CUPTI_SUCCESS;
})

FAKE_CUPTI(cuptiGetTimestamp, (uint64_t * time_ns), { return answer(time_ns, now_ns()); })
FAKE_CUPTI(cuptiGetContextId, (CUcontext context, uint32_t* id), { return answer(id, object_of<Context>(context).id); })
FAKE_CUPTI(cuptiGetStreamIdEx, (CUcontext, CUstream stream, uint8_t, uint32_t* id),
           { return answer(id, stream_of(stream).id); })
FAKE_CUPTI(cuptiGetGraphNodeId, (CUgraphNode node, uint64_t* id),
           { return answer(id, reinterpret_cast<std::uint64_t>(node)); })

FAKE_CUPTI(cuptiActivityRegisterCallbacks,
           (CUpti_BuffersCallbackRequestFunc request, CUpti_BuffersCallbackCompleteFunc complete), {
             gpu().request_buffer = request;
             return answer(&gpu().complete_buffer, complete);
           })
FAKE_CUPTI(cuptiActivityEnable, (CUpti_ActivityKind), { return answer(&gpu().is_tracing, true); })
FAKE_CUPTI(cuptiActivityDisable, (CUpti_ActivityKind), { return answer(&gpu().is_tracing, false); })
FAKE_CUPTI(cuptiActivityFlushAll, (uint32_t), { return flush(lock); })
FAKE_CUPTI(cuptiActivityGetNumDroppedRecords, (CUcontext, uint32_t, size_t* dropped), { return answer(dropped, 0); })
FAKE_CUPTI(cuptiActivityGetNextRecord, (uint8_t * buffer, size_t used_bytes, CUpti_Activity** record), {
  std::uint8_t* next = *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + kRecordBytes;
  if (next >= buffer + used_bytes) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  return answer(record, reinterpret_cast<CUpti_Activity*>(next));
})

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
