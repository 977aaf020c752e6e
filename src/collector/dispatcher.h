#pragma once

#include <atomic>

#include "collector/call_table.h"
#include "collector/own_calls.h"

namespace warpscope::collector {

// Takes CUPTI's callbacks through the gate to the session. After any failure it lets every call pass, so that the
// program runs on unprofiled. It lives until the process ends.
class Dispatcher {
 public:
  // Subscribes. Throws Error if another tool has done so.
  explicit Dispatcher(Session& session);

  // Runs `body` as our own code, and stops profiling if it throws. Does nothing once profiling has stopped.
  template <class Body>
  void guarded(Body body) noexcept {
    if (stopped_) return;
    const OwnCalls own;
    try {
      body();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }
  // Spools what is pending and stops profiling.
  void finish() noexcept;
  // In the child of a fork, which has neither CUDA nor our threads.
  void disown() { stopped_ = disowned_ = true; }
  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  // What the exit of a call needs from its entry.
  struct Pending {
    std::uint32_t correlation = 0;
    bool holds_gate = false;
    std::optional<Submission> submission;
    bool is_download = false;
  };

  static void CUPTIAPI on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                   const void* data) noexcept;
  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data);
  void on_call(CUpti_CallbackId id, const CUpti_CallbackData& data);
  void enter(const NamedRule& named, const Call& call, Pending& pending);
  void exit(const NamedRule& named, const Call& call, Pending& pending);
  std::optional<CUstream> read_submission(const NamedRule& named, const Call& call, Pending& pending);
  void fail(const char* what) noexcept;

  Session& session_;
  std::vector<NamedRule> rules_;  // By callback ID.
  std::atomic<bool> stopped_ = false;
  bool disowned_ = false;
};

}  // namespace warpscope::collector
