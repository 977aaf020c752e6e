#pragma once

#include <atomic>
#include <thread>

#include "engine/advise/call_log.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// Samples a GPU's counters on a timer while a few steps are traced, so that libraries' kernels need no replay. A
// failure costs only those counters. Needs the gate's lock.
//
// Setting the sampler up and decoding its samples each take most of a second, so they are jobs for a thread of its
// own. Whatever needs the sampler waits for the job that is under way.
class StepSampler {
 public:
  explicit StepSampler(const ModeEnvironment& env) : env_(env) {}

  // At a library's launch. With `may_take_counters`, the first one begins to set up for steps of a usual length.
  void prepare(const Device& device, bool may_take_counters);
  // Begins to set up for steps that take this long in all, unless it is set up for them. Returns whether it has begun.
  // It does nothing for a GPU that has not been prepared.
  bool expect(std::uint32_t ordinal, Duration steps);
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  void await() noexcept { job_ = {}; }

  void start();
  // Spools the counters of the step's kernels. The GPU must have finished the log's work.
  void finish(const CallLog& log, const record::StepFound& step);
  // Stops it with no result, if it runs.
  void cancel() noexcept;

  // Gives the counters back. Only after `await` is that sure to be done.
  void release() noexcept;
  void forget(const Device& device);

 private:
  struct Prepared {
    const Device* device = nullptr;
    CounterSchedule schedule;  // Empty after a failure.
  };

  void attempt(const Device& device, const std::function<void()>& action) noexcept;
  void in_background(const std::function<void()>& action);

  const ModeEnvironment& env_;
  std::map<std::uint32_t, Prepared> prepared_;  // By ordinal.
  const Prepared* sampled_ = nullptr;           // Null unless it has been set up, or is being.
  std::uint64_t interval_ns_ = 0;
  bool is_running_ = false;
  std::unique_ptr<PmSampler> sampler_;  // It belongs to the job while there is one. Null after a failure.
  std::atomic<bool> is_busy_ = false;
  std::jthread job_;
};

}  // namespace warpscope
