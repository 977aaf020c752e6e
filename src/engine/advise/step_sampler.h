#pragma once

#include "engine/advise/call_log.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// Samples a GPU's counters on a timer while a few steps are traced, so that libraries' kernels need no replay. A
// failure costs only those counters. Needs the gate's lock.
class StepSampler {
 public:
  explicit StepSampler(const ModeEnvironment& env) : env_(env) {}

  // Holding the program lets its queues fill, such as a DataLoader's, and the next steps are then not typical. So the
  // slow parts come early: this one at a library's first launch, and `set_up` before the steps are timed.
  void prepare(const Device& device);
  // For steps that will take about this long in all. It does nothing for a GPU that has not been prepared.
  void set_up(std::uint32_t ordinal, Duration expected);
  void start();
  // Spools the counters of the step's kernels from another thread. The GPU must have finished the log's work.
  void finish(const CallLog& log, const record::StepFound& step);
  // Gives the counters back, unless `finish` has been called, which does so itself.
  void cancel() noexcept { sampler_.reset(); }
  void forget(const Device& device);

 private:
  struct Prepared {
    const Device* device = nullptr;
    CounterSchedule schedule;  // Empty after a failure.
  };

  void attempt(const Device& device, const std::function<void()>& action);

  const ModeEnvironment& env_;
  std::map<std::uint32_t, Prepared> prepared_;  // By ordinal.
  std::uint32_t sampled_ordinal_ = 0;
  std::shared_ptr<PmSampler> sampler_;  // Null unless it has been set up.
};

}  // namespace warpscope
