#pragma once

#include <atomic>

#include "engine/collection.h"
#include "nvidia/calls/call_interpreter.h"
#include "nvidia/calls/subscription.h"

namespace warpscope::inject {

// Takes CUPTI's callbacks through the gate, to the process's state and to the collection under way. Thread-safe. Once
// it has subscribed, it must live until the process ends.
//
// A failure of any type, on any thread, stops profiling and never the program:
//
//   kRunning       Calls are followed.
//   kFailed        One has failed. The next thread that holds the lock makes the collection stand down.
//   kStandingDown  The counters have been given back. Calls are still followed, since the rest of what the collection
//                  holds can be released only when the process is known to be at rest.
//   kStopped       Calls pass unseen.
class Dispatcher final : public nvidia::CallbackListener {
 public:
  static constexpr Duration kTimerPeriod = std::chrono::milliseconds(100);

  explicit Dispatcher(const ProcessOptions& options);

  // Throws Error if another tool has subscribed to CUPTI. The dispatcher has then stopped.
  void subscribe();

  // Throws Error if a collection is under way, or if profiling has stopped.
  void begin_collection(CollectionSetup setup);
  // Spools what is pending and gives back all that the collection holds. Calls are still followed, so another can
  // begin. Returns false, to be called again, if the process does not come to rest.
  bool end_collection() noexcept;
  // Spools what is pending, because the launcher has switched collection off. Returns false to be called again.
  bool flush() noexcept;
  // The same because the process is ending. Profiling then stops.
  void finish() noexcept;
  // Ends a collection that replays nothing, whether or not the process comes to rest, and leaves CUPTI to other tools.
  // Profiling then stops, and a new dispatcher may take over.
  void leave() noexcept;

  // Call it once in each `kTimerPeriod`.
  void on_timer() noexcept;
  void nvtx_changed(const NvtxTracker::Change& change) noexcept;

  // The program has tried to subscribe to CUPTI too.
  void rival_appeared() noexcept;
  // The program is about to call a driver function that gets no callback.
  void unseen_call_coming(std::string_view function) noexcept;
  void fail(const char* what) noexcept;
  // In the child of a fork, which has neither CUDA nor our threads.
  void disown() {
    state_ = State::kStopped;
    is_disowned_ = true;
  }
  [[nodiscard]] bool has_stopped() const { return state_ == State::kStopped; }

  void call_entered(const nvidia::DriverCall& call) noexcept override;
  void call_exited(const nvidia::DriverCall& call) noexcept override;
  void module_loaded(Handle context, std::uint32_t load_number, std::span<const std::uint8_t> cubin) noexcept override;
  void module_unloading(std::uint32_t load_number) noexcept override;
  void context_created(Handle context) noexcept override;
  void context_ending(Handle context) noexcept override;
  void cupti_failed(const char* message) noexcept override { fail(message); }

 private:
  enum class State : std::uint8_t { kRunning, kFailed, kStandingDown, kStopped };
  struct CallInProgress;

  template <class Body>
  void attempt(Body body) noexcept;
  template <class Body>
  void with_collection(Body body) noexcept;
  void fail_with_current_exception() noexcept;
  void stand_down_if_failed() noexcept;
  void stop_if_at_rest() noexcept;
  void retire_collection() noexcept;
  void destroy_collection() noexcept;
  // Null between collections, and once one has failed.
  [[nodiscard]] Collection* active_collection() const;

  void require_seen(Handle context);
  void enter(Gate::Lock& lock, const nvidia::DriverCall& call, CallInProgress& progress);
  void exit(Gate::Lock& lock, const nvidia::DriverCall& call, CallInProgress& progress);

  // A plain struct, because the program's exit handlers make calls after thread-local objects are destroyed.
  static thread_local CallInProgress this_threads_call;

  ProcessState process_;
  nvidia::CallInterpreter interpreter_;
  std::unique_ptr<Collection> collection_;

  std::atomic<State> state_ = State::kRunning;
  // These two are read without the gate's lock.
  std::atomic<RecordSink*> sink_ = nullptr;
  std::atomic<bool> follows_nvtx_ = false;
  bool is_disowned_ = false;

  // Only if some may have been missed. Contexts are created within other calls, so these have a lock of their own.
  std::mutex contexts_mutex_;
  std::optional<std::set<Handle>> contexts_seen_;
};

}  // namespace warpscope::inject
