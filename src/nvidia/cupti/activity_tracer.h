#pragma once

#include <atomic>
#include <mutex>

#include "engine/core/tracer.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {

// CUPTI's trace of kernels, copies and fills. CUPTI's buffer callbacks carry no pointer of ours, so a process has
// one, which lives until the process ends. Thread-safe.
class ActivityTracer final : public Tracer {
 public:
  static ActivityTracer& instance();

  void set_enabled(bool enabled) override;
  std::vector<TraceRecord> drain(bool idle) override;

  std::uint64_t take_dropped() override { return dropped_.exchange(0); }
  [[nodiscard]] std::uint64_t now_ns() const override;
  [[nodiscard]] CallbackCost callback_cost() const override { return {calls_, Duration(callback_ns_)}; }
  // For each callback of one of the program's calls.
  void note_callback(Duration time, bool ends_call) {
    callback_ns_ += time.count();
    calls_ += ends_call ? 1 : 0;
  }

 private:
  ActivityTracer() = default;

  static void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) noexcept;
  static void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t bytes,
                                   std::size_t used_bytes) noexcept;

  std::atomic<bool> enabled_ = false;
  std::atomic<std::uint64_t> dropped_ = 0;
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<Duration::rep> callback_ns_ = 0;
  std::mutex mutex_;
  std::vector<TraceRecord> records_;
};

}  // namespace warpscope::nvidia
