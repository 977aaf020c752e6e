#include "collector/dispatcher.h"

#include <cupti_driver_cbid.h>

#include <array>

#include "collector/nvtx_tracker.h"
#include "collector/rival_clients.h"
#include "nvidia/driver/issue.h"

namespace warpscope::collector {
namespace {

using nvidia::check;
using nvidia::cupti;
using nvidia::driver;

// A newer CUPTI has more callbacks than this build knows, and they count as barriers.
constexpr CUpti_CallbackId kMostCallbacks = 2 * CUPTI_DRIVER_TRACE_CBID_SIZE;

constexpr std::uint32_t kDefaultStackBytes = 1024;

constexpr const char* kClash =
    "the program tried to use CUPTI too (torch.profiler or the like), and CUPTI allows one client. It runs on, but "
    "its own profiler gets no GPU data. Run the two profilers one at a time";

bool is_default_stream(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

// A kernel that needs more local memory than any before makes the driver allocate it for every resident thread.
std::uint64_t local_memory_bytes(const nvidia::CudaDevice& device, const Submission& submission) {
  std::uint64_t per_thread = 0;
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    if (kernel != nullptr && kernel->shape.local_bytes > kDefaultStackBytes) {
      per_thread = std::max<std::uint64_t>(per_thread, kernel->shape.local_bytes);
    }
  }
  if (per_thread == 0) return 0;
  return per_thread * static_cast<std::uint64_t>(device.info().attribute("multiprocessor_count") *
                                                 device.info().attribute("max_threads_per_multiprocessor"));
}

}  // namespace

Dispatcher::Dispatcher(Session& session) : session_(session) {
  std::array<char, CUPTI_OLD_SUBSCRIBER_NAME_MIN_LEN> holder{};
  auto params = WARPSCOPE_PARAMS(CUpti_SubscriberParams);
  params.subscriberName = "warpscope";
  params.oldSubscriberName = holder.data();
  params.oldSubscriberSize = holder.size();
  CUpti_SubscriberHandle subscriber = nullptr;
  const CUptiResult result = cupti().cuptiSubscribe_v2(&subscriber, on_callback, this, &params);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw Error(std::string("the program already uses CUPTI (") + holder.data() +
                "), which allows one client. Turn off its own profiler, such as torch.profiler");
  }
  check(result, "subscribe to CUPTI");
  watch_for_rival_clients([&session] { session.sink.emit(record::Notice{false, kClash}); });

  rules_.resize(kMostCallbacks);
  for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
    const char* name = nullptr;
    if (cupti().cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || name == nullptr)
      continue;
    rules_[id] = rule_for(name);
    if (rules_[id].rule.role != Role::kHarmless)
      cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  cupti().cuptiGetLastError();  // Clears what the unknown IDs left.
  for (const CUpti_CallbackId id : {CUPTI_CBID_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
                                    CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
    check(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id), "follow modules and contexts");
  }
  check(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR),
        "follow CUPTI's state");
}

void Dispatcher::on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept {
  auto& dispatcher = *static_cast<Dispatcher*>(self);
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    if (!OwnCalls::active()) dispatcher.on_call(id, *static_cast<const CUpti_CallbackData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    dispatcher.guarded([&] { dispatcher.on_resource(id, *static_cast<const CUpti_ResourceData*>(data)); });
  } else if (domain == CUPTI_CB_DOMAIN_STATE) {
    const char* message = static_cast<const CUpti_StateData*>(data)->notification.message;
    dispatcher.fail(message != nullptr ? message : "CUPTI shut itself down");
  }
}

// Modules load within launches, ours too, so those callbacks must not take the gate.
void Dispatcher::on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    const Gate::Lock lock = session_.gate.resume();
    return session_.context_destroyed(data.context);
  }
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING) return session_.cubins.unloaded(module.moduleId);
  session_.cubins.loaded(nvidia::to_handle(data.context), module.moduleId,
                         ByteView(reinterpret_cast<const std::uint8_t*>(module.pCubin), module.cubinSize));
}

void Dispatcher::on_call(CUpti_CallbackId id, const CUpti_CallbackData& data) {
  if (disowned_) return;
  // A plain pointer, because the program's exit handlers make calls after thread-local objects are destroyed.
  static thread_local Pending* current = nullptr;
  const NamedRule& named = rules_[id < rules_.size() ? id : 0];
  const Call call{data, named.per_thread_default_stream};
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (current != nullptr) return;  // The driver is calling itself.
    guarded([&] {
      current = new Pending{data.correlationId};
      enter(named, call, *current);
    });
    if (stopped_ && current != nullptr && !current->holds_gate) {
      const OwnCalls own;
      const Gate::Lock lock = session_.gate.resume();
      session_.strategy->stand_down();
    }
  } else if (current != nullptr && current->correlation == data.correlationId) {
    const std::unique_ptr<Pending> pending(std::exchange(current, nullptr));
    guarded([&] { exit(named, call, *pending); });
    if (pending->holds_gate) {  // Profiling stopped during the call, and other threads may be waiting for it.
      const OwnCalls own;
      const Gate::Lock lock = session_.gate.resume();
      session_.gate.call_ended();
      session_.strategy->stand_down();
    }
  }
}

// Returns the stream, unless the call runs nothing now.
std::optional<CUstream> Dispatcher::read_submission(const NamedRule& named, const Call& call, Pending& pending) {
  const Request request = named.rule.request(session_, call);
  if (is_captured(session_, request.stream)) return std::nullopt;
  CUcontext context = call.data.context;
  if (!is_default_stream(request.stream)) check(driver().cuStreamGetCtx(request.stream, &context), "read a stream");
  if (request.stream == CU_STREAM_PER_THREAD) session_.idle.kernels_may_wait();
  nvidia::CudaDevice& device = session_.device_of(context);

  if (request.function != nullptr) {
    const KernelFunction& function = *session_.functions.resolve(device, nvidia::to_handle(request.function)).kernel;
    if (function.local_bytes <= kDefaultStackBytes && session_.strategy->passes_over(device, function)) {
      session_.idle.queued(1);
      return request.stream;
    }
  }

  Submission submission{&device, call.data.correlationId};
  request.describe(device, submission);
  if (submission.has_kernel()) {
    submission.site.device = device.ordinal();
    cupti().cuptiGetContextId(context, &submission.site.context);
    cupti().cuptiGetStreamIdEx(context, is_default_stream(request.stream) ? nullptr : request.stream,
                               request.stream == CU_STREAM_PER_THREAD ? 1 : 0, &submission.site.stream);
    submission.site.nvtx = NvtxTracker::instance().covering();
  } else if (const auto* copy =
                 submission.operations.empty() ? nullptr : std::get_if<CopyWork>(&submission.operations[0].work)) {
    pending.is_download = copy->to.on_host;
  }
  if (const std::uint64_t bytes = local_memory_bytes(device, submission); bytes > 0) {
    session_.strategy->make_room(device, bytes);
  }
  pending.submission = std::move(submission);
  return request.stream;
}

void Dispatcher::enter(const NamedRule& named, const Call& call, Pending& pending) {
  const Role role = named.rule.role;
  Gate::Lock lock = session_.gate.enter();
  if (stopped_) return;
  std::optional<CUstream> stream;
  bool is_barrier = role == Role::kBarrier;
  if (role == Role::kWork) {
    try {
      stream = read_submission(named, call, pending);
    } catch (const Error&) {
      is_barrier = true;  // It cannot be recorded. If it is simply wrong, the driver will tell the program.
    }
  }
  if (is_barrier) session_.strategy->before_barrier({named.name});
  if (named.rule.enter != nullptr) named.rule.enter(session_, call);
  if (pending.submission) session_.strategy->before_work(*pending.submission);
  if (role == Role::kNoted || role == Role::kSynchronize) return;
  session_.gate.call_started();
  pending.holds_gate = true;
  lock.unlock();

  // A copy from pageable memory can wait for its stream, so this is done without the lock.
  if (!stream || !pending.submission) return;
  try {
    for (const CopyWork& staging : pending.submission->stagings) nvidia::issue(staging, *stream);
  } catch (const Error&) {
    pending.submission->staging_failed = true;
  }
}

void Dispatcher::exit(const NamedRule& named, const Call& call, Pending& pending) {
  const bool succeeded = *static_cast<const CUresult*>(call.data.functionReturnValue) == CUDA_SUCCESS;
  const Gate::Lock lock = pending.holds_gate ? session_.gate.resume() : session_.gate.enter();
  if (std::exchange(pending.holds_gate, false)) session_.gate.call_ended();
  if (stopped_) return;
  if (succeeded && named.rule.exit != nullptr) named.rule.exit(session_, call);
  if (pending.submission) {
    session_.idle.queued(pending.submission->operations.size());
    session_.strategy->after_work(*pending.submission, succeeded);
  }
  if (named.rule.role == Role::kSynchronize) session_.idle.program_synchronized();
  if (named.rule.role == Role::kSynchronize || pending.is_download) {
    session_.strategy->after_synchronize();
    session_.journal.flush_tally();
  }
}

void Dispatcher::fail(const char* what) noexcept {
  if (stopped_.exchange(true)) return;
  try {
    session_.sink.emit(record::Notice{true, std::string("profiling stopped: ") + what});
  } catch (const std::exception&) {
    session_.folder.switchboard().write_errno = ENOMEM;
  }
}

void Dispatcher::finish() noexcept {
  guarded([&] {
    const Gate::Lock lock = session_.gate.enter();
    session_.strategy->flush(true);
    session_.journal.flush_tally();
    stopped_ = true;
  });
}

}  // namespace warpscope::collector
