#include "inject/dispatcher.h"

#include <utility>

#include "base/threads.h"
#include "engine/core/own_calls.h"
#include "nvidia/calls/unseen_calls.h"
#include "nvidia/cupti/cupti_instruments.h"
#include "sites/allocator_hook.h"
#include "sites/operator_hook.h"

namespace warpscope::inject {

using nvidia::CallRole;
using nvidia::DriverCall;

// What the exit of a call needs from its entry.
struct Dispatcher::CallInProgress {
  // Null between calls. One that has left may never have heard of the exit.
  const Dispatcher* opened_by = nullptr;
  std::uint32_t correlation = 0;
  bool is_counted = false;  // Among the gate's calls under way.
  bool is_unread_launch = false;
  bool is_download = false;
  bool is_wait = false;
  Submission* work = nullptr;             // Owned.
  CallInProgress* interrupted = nullptr;  // Owned. The wait within which a signal handler has made this call.
  Clock::time_point arrived_at;
};

thread_local Dispatcher::CallInProgress Dispatcher::this_threads_call;

namespace {

// The other calls change nothing that a replay depends on, so they may run during one.
bool holds_up_replays(CallRole role) {
  return role == CallRole::kWork || role == CallRole::kChange || role == CallRole::kBoundary;
}

// The other calls, such as those that allocate or load code, are part of what the host does between these.
bool ends_host_work(CallRole role) {
  return role == CallRole::kWork || role == CallRole::kSynchronize || role == CallRole::kProfilerStart ||
         role == CallRole::kProfilerStop;
}

constexpr const char* kClash =
    "the program tried to use CUPTI too (torch.profiler or the like), and CUPTI allows one client. It runs on, but its "
    "own profiler gets no GPU data. Run the two profilers one at a time";

bool is_download(const Submission& submission) {
  return !submission.has_kernel() && std::ranges::any_of(submission.operations, &Operation::is_download);
}

}  // namespace

Dispatcher::Dispatcher(const ProcessOptions& options)
    : process_(options), interpreter_(process_, [this](const DeviceInfo& gpu) {
        if (Collection* collection = active_collection()) collection->gpu_seen(gpu);
      }) {
  if (options.may_have_missed_contexts) contexts_seen_.emplace();
}

void Dispatcher::subscribe() {
  try {
    nvidia::subscribe(*this);
  } catch (...) {
    state_ = State::kStopped;
    throw;
  }
}

Collection* Dispatcher::active_collection() const {
  return process_.mode != &process_.no_mode ? collection_.get() : nullptr;
}

// Any thread may call this, with or without the lock, so it only marks the failure.
void Dispatcher::fail(const char* what) noexcept {
  State running = State::kRunning;
  if (!state_.compare_exchange_strong(running, State::kFailed)) return;
  RecordSink* sink = sink_;
  if (sink == nullptr) return;
  try {
    sink->emit(record::Stopped{});
    sink->emit(record::Notice{true, std::string("profiling stopped: ") + what});
  } catch (const std::bad_alloc&) {
    std::fputs("==ERROR== profiling stopped, and there is no memory left to say why\n", stderr);
  }
}

void Dispatcher::fail_with_current_exception() noexcept {
  try {
    fail(current_failure().text.c_str());
  } catch (const std::bad_alloc&) {
    fail("the host ran out of memory");
  }
}

void Dispatcher::retire_collection() noexcept {
  if (active_collection() == nullptr) return;
  process_.retired_mode = std::exchange(process_.mode, &process_.no_mode);
  process_.retired_mode->stand_down();
  want_operators(OperatorDetail::kNone);
  want_labels(nullptr);
}

// The process must be at rest.
void Dispatcher::destroy_collection() noexcept {
  process_.retired_mode = nullptr;
  sink_ = nullptr;
  follows_nvtx_ = false;
  collection_.reset();
  interpreter_.release_devices();
}

void Dispatcher::stand_down_if_failed() noexcept {
  if (state_ != State::kFailed) return;
  process_.gate.cancel_waits();
  retire_collection();
  state_ = State::kStandingDown;
}

void Dispatcher::stop_if_at_rest() noexcept {
  if (state_ != State::kStandingDown) return;
  try {
    if (!process_.idle.is_at_rest()) return;
  } catch (...) {
    return;  // The next call asks again.
  }
  destroy_collection();
  state_ = State::kStopped;
}

// Every piece of work under the lock goes through here, so that no failure can skip standing down.
template <class Body>
void Dispatcher::attempt(Body body) noexcept {
  stand_down_if_failed();
  // Not after the body, which may have noted the effect of a call that has yet to run.
  stop_if_at_rest();
  if (has_stopped()) return;
  try {
    body();
  } catch (const Gate::Cancelled&) {
    // Another thread has failed, and has dealt with it.
  } catch (...) {
    fail_with_current_exception();
  }
  stand_down_if_failed();
}

template <class Body>
void Dispatcher::with_collection(Body body) noexcept {
  if (has_stopped()) return;
  const OwnCalls own;
  Gate::Lock lock = process_.gate.enter();
  attempt([&] {
    if (Collection* collection = active_collection()) body(lock, *collection);
  });
}

void Dispatcher::begin_collection(CollectionSetup setup) {
  look_for_pytorch();
  const OwnCalls own;
  Gate::Lock lock = process_.gate.enter();
  if (state_ != State::kRunning) throw Error("profiling has stopped in this process");
  if (collection_) throw Error("a capture is under way already");

  auto collection =
      std::make_unique<Collection>(process_, nvidia::cupti_tracer(), nvidia::cupti_instruments(), std::move(setup));
  for (const DeviceInfo& gpu : interpreter_.gpus()) collection->gpu_seen(gpu);
  collection_ = std::move(collection);
  process_.mode = &collection_->mode();
  sink_ = &collection_->sink();
  follows_nvtx_ = collection_->follows_nvtx();
  lock.unlock();
  look_for_pytorchs_allocator();
}

bool Dispatcher::end_collection() noexcept {
  with_collection([&](Gate::Lock& lock, Collection& collection) {
    if (!collection.mode().flush(lock, Flush::kPause) || !process_.idle.settle(lock, nullptr)) return;
    // Another thread may be in the middle of the mode, or may have given it more work during those waits.
    if (process_.gate.has_waiters() || !collection.mode().flush(lock, Flush::kPause)) return;
    if (process_.gate.has_waiters() || !process_.idle.is_at_rest()) return;
    collection.report_tally();
    retire_collection();
    destroy_collection();
  });
  const Gate::Lock lock = process_.gate.resume();
  return collection_ == nullptr;
}

bool Dispatcher::flush() noexcept {
  bool is_done = true;
  with_collection([&](Gate::Lock& lock, Collection& collection) {
    is_done = collection.mode().flush(lock, Flush::kPause);
    collection.report_tally();
    if (is_done) collection.switched_off();
  });
  return is_done;
}

void Dispatcher::finish() noexcept {
  // A signal handler exits from within a driver call, or CUPTI never reported that call's end. The driver may hold its
  // locks, and the gate would wait for the call. No replay can be under way, so nothing needs to be put back.
  if (this_threads_call.opened_by == this && this_threads_call.is_counted) state_ = State::kStopped;
  with_collection([&](Gate::Lock& lock, Collection& collection) {
    collection.mode().flush(lock, Flush::kFinal);
    collection.report_tally();
    // The collection is not destroyed. Freeing its memory would wait for the GPU, and the process's end frees it
    // anyway.
    process_.gate.cancel_waits();
    retire_collection();
    state_ = State::kStopped;
  });
}

void Dispatcher::leave() noexcept {
  finish();
  const OwnCalls own;
  Gate::Lock lock = process_.gate.resume();
  process_.gate.cancel_waits();
  retire_collection();
  state_ = State::kStopped;
  // Threads that were in the middle of the mode have to unwind first.
  while (process_.gate.has_waiters()) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  destroy_collection();
  interpreter_.forget_program();
  process_.memory.remove_if([](const Region& /*region*/) { return true; });
  // CUPTI may wait for callbacks that are under way, and those may be waiting for the lock.
  lock.unlock();
  nvidia::unsubscribe();
}

void Dispatcher::on_timer() noexcept {
  try {
    if (!has_stopped()) {
      look_for_pytorch();
      look_for_pytorchs_allocator();
    }
  } catch (...) {
    fail_with_current_exception();
  }
  with_collection([](Gate::Lock& lock, Collection& collection) {
    collection.mode().on_timer(lock);
    collection.ask_for_operators();
    collection.report_tally();
  });
}

void Dispatcher::nvtx_changed(const NvtxTracker::Change& change) noexcept {
  if (OwnCalls::active() || !follows_nvtx_) return;
  with_collection([&](Gate::Lock& lock, Collection& collection) { collection.nvtx_changed(lock, change); });
}

void Dispatcher::rival_appeared() noexcept {
  with_collection([](Gate::Lock&, Collection& collection) { collection.sink().emit(record::Notice{false, kClash}); });
}

void Dispatcher::unseen_call_coming(std::string_view function) noexcept {
  with_collection([&](Gate::Lock& lock, Collection& collection) {
    collection.mode().before_boundary(lock, {std::string(function)});
    nvidia::note_unseen_call(function);  // Under the lock, so that no window opens in between.
  });
}

void Dispatcher::context_created(Handle context) noexcept {
  try {
    const std::lock_guard lock(contexts_mutex_);
    if (contexts_seen_) contexts_seen_->insert(context);
  } catch (...) {
    fail_with_current_exception();
  }
}

// A replay could not put back memory that was allocated unseen.
void Dispatcher::require_seen(Handle context) {
  if (!contexts_seen_ || context == 0) return;
  const std::lock_guard lock(contexts_mutex_);
  if (!contexts_seen_->contains(context))
    throw Error("a CUDA context is older than the import of warpscope_profiler. Import that first");
}

void Dispatcher::enter(Gate::Lock& lock, const DriverCall& call, CallInProgress& progress) {
  if (call.role == CallRole::kWork) require_seen(call.context);
  bool is_boundary = call.role == CallRole::kBoundary;
  if (call.role == CallRole::kWork) {
    try {
      std::optional<Submission> work = interpreter_.read_work(lock, call);
      progress.is_download = work && is_download(*work);
      if (work) work->arrived_at = progress.arrived_at;
      if (work) progress.work = new Submission(std::move(*work));
    } catch (const Error&) {
      // It cannot be recorded. If it is simply wrong, the driver will tell the program.
      is_boundary = true;
      progress.is_unread_launch = nvidia::CallInterpreter::is_launch(call);
    }
  }
  if (is_boundary)
    process_.mode->before_boundary(lock,
                                   {.call = std::string(call.name), .submits_work = call.role == CallRole::kWork});
  interpreter_.note_entry(lock, call);
  if (progress.work != nullptr) process_.mode->before_work(lock, *progress.work);
  if (call.role == CallRole::kSynchronize) process_.mode->wait_began(call.correlation);

  Collection* collection = active_collection();
  if (collection != nullptr && call.role == CallRole::kProfilerStart) collection->profiler_started(lock);
  if (collection != nullptr && call.role == CallRole::kProfilerStop) collection->profiler_stopped(lock);
}

void Dispatcher::exit(Gate::Lock& lock, const DriverCall& call, CallInProgress& progress) {
  if (progress.work != nullptr) {
    Submission& submission = *progress.work;
    process_.idle.queued(submission.operations.size());
    if (submission.has_collective()) process_.idle.collective_launched();
    process_.mode->after_work(lock, submission, call.succeeded);
  }
  if (call.role == CallRole::kSynchronize) {
    process_.idle.program_synchronized();
    process_.mode->wait_ended(call.correlation);
  }

  Collection* collection = active_collection();
  if (collection == nullptr) return;
  if (call.is_out_of_memory) collection->mode().ran_out_of_memory();
  if (progress.is_unread_launch && call.succeeded)
    collection->sink().emit(record::Lost{"launches that could not be read", 1});
  if (call.role == CallRole::kSynchronize || progress.is_download) {
    collection->mode().after_wait_or_download(lock);
    collection->report_tally();
  }
}

void Dispatcher::call_entered(const DriverCall& call) noexcept {
  CallInProgress& progress = this_threads_call;
  // A call within another is the driver calling itself, or a signal handler's. Only during a wait could a replay be
  // running, so only then must it pass the gate.
  const bool is_within_call = progress.opened_by == this;
  if (has_stopped() || (is_within_call && !progress.is_wait)) return;
  progress = {.opened_by = this,
              .correlation = call.correlation,
              .is_wait = call.role == CallRole::kSynchronize,
              .interrupted = is_within_call ? new (std::nothrow) CallInProgress(progress) : nullptr,
              .arrived_at = Clock::now()};
  if (ends_host_work(call.role)) process_.calls.call_began(progress.arrived_at);
  if (call.allocates) process_.calls.allocating_thread = thread_id();
  const OwnCalls own;
  Gate::Lock lock = process_.gate.enter();
  attempt([&] { enter(lock, call, progress); });
  if (!holds_up_replays(call.role)) return;
  process_.gate.call_started();
  progress.is_counted = true;
  // The memory that uploads are staged in goes with the collection, which is not destroyed while a call is counted.
  const bool may_stage = progress.work != nullptr && active_collection() != nullptr;
  lock.unlock();
  if (may_stage) nvidia::CallInterpreter::stage_uploads(*progress.work);
}

void Dispatcher::call_exited(const DriverCall& call) noexcept {
  if (is_disowned_ || this_threads_call.opened_by != this || this_threads_call.correlation != call.correlation) return;
  CallInProgress progress = std::exchange(this_threads_call, {});
  if (const std::unique_ptr<CallInProgress> interrupted{progress.interrupted}) this_threads_call = *interrupted;
  const std::unique_ptr<Submission> owner(progress.work);
  if (owner) owner->arrived_at = Clock::now();

  const OwnCalls own;
  Gate::Lock lock = progress.is_counted ? process_.gate.resume() : process_.gate.enter();
  // Until its effects have been noted, such as a stream capture that has begun, the process is not at rest.
  attempt([&] { interpreter_.note_exit(lock, call); });
  if (progress.is_counted) process_.gate.call_ended();
  attempt([&] { exit(lock, call, progress); });
  if (call.allocates) process_.calls.allocating_thread = 0;
  if (ends_host_work(call.role)) process_.calls.call_ended();
}

// Modules load within launches, ours too, so these two must not take the gate.
void Dispatcher::module_loaded(Handle context, std::uint32_t load_number,
                               std::span<const std::uint8_t> cubin) noexcept {
  if (has_stopped()) return;
  const OwnCalls own;
  try {
    const ModuleId id = process_.cubins.keeps_images() ? nvidia::cupti_instruments().module_id_of(cubin) : 0;
    process_.cubins.loaded(context, load_number, cubin, id);
  } catch (...) {
    fail_with_current_exception();
  }
}

void Dispatcher::module_unloading(std::uint32_t load_number) noexcept {
  if (has_stopped()) return;
  try {
    process_.cubins.unloaded(load_number);
  } catch (...) {
    fail_with_current_exception();
  }
}

void Dispatcher::context_ending(Handle context) noexcept {
  if (has_stopped() || OwnCalls::active()) return;
  const OwnCalls own;
  const Gate::Lock lock = process_.gate.resume();
  attempt([&] { interpreter_.note_context_ending(context); });
}

}  // namespace warpscope::inject
