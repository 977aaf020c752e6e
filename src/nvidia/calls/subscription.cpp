#include "nvidia/calls/subscription.h"

#include <array>
#include <utility>

#include "base/guest.h"
#include "engine/core/own_calls.h"
#include "model/step.h"
#include "nvidia/calls/call_table.h"
#include "nvidia/calls/unseen_calls.h"
#include "nvidia/cupti/activity_tracer.h"

namespace warpscope::nvidia {
namespace {

// A newer CUPTI has more callbacks than this build knows.
constexpr CUpti_CallbackId kMostCallbacks = 2 * CUPTI_DRIVER_TRACE_CBID_SIZE;

// A call of CUDA 13.0 that has no rule is a plain boundary. A later one could do anything, such as letting a peer write
// the program's memory.
constexpr CUpti_CallbackId kLastCallbackOfCuda13 = CUPTI_DRIVER_TRACE_CBID_cuDriverGetGpuCodeIsaVersion;

void before_unknown_call(Program& /*program*/, const Call& call) { note_unseen_call(call.data.name); }

std::optional<CUpti_SubscriberHandle> subscription;

// By callback ID. One that gets no callback has no name here. Only `subscribe` changes it.
std::vector<NamedRule>& rules_by_id() {
  static auto* const kRules = [] {
    auto* rules = new std::vector<NamedRule>(kMostCallbacks);
    for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
      const char* name = nullptr;
      const CUptiResult result = cupti().cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name);
      if (result != CUPTI_SUCCESS || name == nullptr) continue;
      NamedRule& named = (*rules)[id] = rule_for(name);
      if (!named.is_listed && id > kLastCallbackOfCuda13) named.rule.enter = before_unknown_call;
    }
    cupti().cuptiGetLastError();  // Clears what the unknown IDs left.
    return rules;
  }();
  return *kRules;
}

void on_call(CallbackListener& listener, CUpti_CallbackId id, const CUpti_CallbackData& data) {
  const NamedRule& named = rules_by_id()[id < kMostCallbacks ? id : 0];
  DriverCall call{
      &named,         named.rule.role, named.name, data.functionParams, to_handle(data.context), data.correlationId,
      named.allocates};
  if (data.callbackSite == CUPTI_API_ENTER) {
    listener.call_entered(call);
  } else {
    const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
    call.succeeded = result == CUDA_SUCCESS;
    call.is_out_of_memory = result == CUDA_ERROR_OUT_OF_MEMORY;
    listener.call_exited(call);
  }
}

void on_resource(CallbackListener& listener, CUpti_CallbackId id, const CUpti_ResourceData& data) {
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    listener.context_created(to_handle(data.context));
    return;
  }
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    listener.context_ending(to_handle(data.context));
    return;
  }
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
    listener.module_unloading(module.moduleId);
  } else {
    listener.module_loaded(to_handle(data.context), module.moduleId,
                           {reinterpret_cast<const std::uint8_t*>(module.pCubin), module.cubinSize});
  }
}

void pass_on(CallbackListener& listener, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    on_call(listener, id, *static_cast<const CUpti_CallbackData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    on_resource(listener, id, *static_cast<const CUpti_ResourceData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_STATE) {
    const char* message = static_cast<const CUpti_StateData*>(data)->notification.message;
    listener.cupti_failed(message != nullptr ? message : "CUPTI shut itself down");
  }
}

void CUPTIAPI on_callback(void* subscriber, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) noexcept {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API && OwnCalls::active()) return;
  auto& listener = *static_cast<CallbackListener*>(subscriber);
  const auto work = [&] { pass_on(listener, domain, id, data); };
  const Clock::time_point start = Clock::now();
  if (!run_as_guest(std::ref(work))) {
    // The gate must still hear of the call, and a collector that has stopped needs little stack.
    listener.cupti_failed("there is no memory for a stack");
    work();
  }
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  const bool ends_call = static_cast<const CUpti_CallbackData*>(data)->callbackSite == CUPTI_API_EXIT;
  // A callback that waits for the GPU, or that loses its core, says nothing of what the others cost.
  const Duration spent = Clock::now() - start;
  if (spent < kLongStretch) ActivityTracer::instance().note_callback(spent, ends_call);
}

}  // namespace

void subscribe(CallbackListener& listener) {
  std::array<char, CUPTI_OLD_SUBSCRIBER_NAME_MIN_LEN> holder{};
  auto params = WARPSCOPE_PARAMS(CUpti_SubscriberParams);
  params.subscriberName = "warpscope";
  params.oldSubscriberName = holder.data();
  params.oldSubscriberSize = holder.size();
  CUpti_SubscriberHandle subscriber = nullptr;
  // CUPTI 12 does not name the holder.
  const CUptiResult result = cupti().cuptiSubscribe_v2 != nullptr
                                 ? cupti().cuptiSubscribe_v2(&subscriber, on_callback, &listener, &params)
                                 : cupti().cuptiSubscribe(&subscriber, on_callback, &listener);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw Error(std::string("the program already uses CUPTI (") + (holder[0] != 0 ? holder.data() : "another tool") +
                "), which allows one client. Turn off its own profiler, such as torch.profiler");
  }
  check(result, "subscribe to CUPTI");
  subscription = subscriber;

  for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
    NamedRule& named = rules_by_id()[id];
    if (named.name.empty() || named.rule.role == CallRole::kHarmless) continue;
    const CUptiResult enabled = cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    if (enabled == CUPTI_ERROR_INVALID_PARAMETER) {
      // A CUPTI that is newer than the driver names functions that the driver has no callback for.
      named = {};
      cupti().cuptiGetLastError();
    } else {
      // A call that passed unseen could be undone by a replay.
      check(enabled, "follow " + named.name);
    }
  }
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
        CUPTI_CBID_RESOURCE_CONTEXT_CREATED, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
    check(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id), "follow modules and contexts");
  }
  check(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR),
        "follow CUPTI's state");
}

void unsubscribe() noexcept {
  if (subscription) cupti().cuptiUnsubscribe(*std::exchange(subscription, std::nullopt));
}

bool is_followed(std::string_view function) {
  const NamedRule wanted = rule_for(function);
  return std::ranges::any_of(rules_by_id(), [&](const NamedRule& known) {
    return known.name == wanted.name && known.per_thread_default_stream == wanted.per_thread_default_stream;
  });
}

}  // namespace warpscope::nvidia
