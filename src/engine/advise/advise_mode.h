#pragma once

#include "engine/advise/host_watch.h"
#include "engine/advise/loop_follower.h"
#include "engine/advise/main_loop.h"
#include "engine/advise/step_sampler.h"
#include "engine/advise/timed_steps.h"
#include "engine/advise/traced_graphs.h"
#include "engine/kernel/kernel_mode.h"

namespace warpscope {

// `advise`: finds the step that the program repeats, times it, describes it, gets its kernels' counters,
// and then keeps out of the way. It goes from phase to phase only where a step begins.
class AdviseMode final : public CollectionMode {
 public:
  AdviseMode(const ModeEnvironment& env, const ReplayLimits& limits, const RunnerSetup& runner,
             const Rendezvous& rendezvous);

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void wait_began(std::uint32_t correlation) override;
  void wait_ended(std::uint32_t correlation) override;
  void region_began(Gate::Lock& lock, const std::string& name) override;
  void region_ended(Gate::Lock& lock) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override;

  // These matter only while launches are being measured.
  void after_wait_or_download(Gate::Lock& lock) override;
  [[nodiscard]] bool minds_boundaries() override { return measurer_.has_window(); }
  void before_boundary(Gate::Lock& lock, const Boundary& boundary) override;
  void before_stream_capture(Gate::Lock& lock) override { measurer_.before_stream_capture(lock); }
  void memory_added(const Region& region) override { measurer_.memory_added(region); }
  void make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) override {
    measurer_.make_room(lock, device, bytes);
  }
  // The program may go on in another context, so this gives no answer yet.
  void before_context_ends(Gate::Lock& lock, const Device& /*device*/) override {
    measurer_.flush(lock, Flush::kFinal);
  }
  void forget(Device& device) override {
    sampler_.forget(device);
    measurer_.forget(device);
  }

 private:
  enum class Phase : std::uint8_t {
    kWatching,    // All work is traced and logged, until a loop shows.
    kQuieting,    // PyTorch's operators are being turned off.
    kTiming,      // Launches are only counted, so the steps take their own time.
    kTracing,     // A few steps are traced and logged, and their counters are sampled.
    kPreparing,   // Operators are turned on with their shapes, and the job's other processes end their timing.
    kMeasuring,   // One step is logged, and each new kind of launch that needs a replay gets one.
    kConfirming,  // Steps are only recognised and watched for stalls, until the loop is known to be the main one.
    kAsleep       // Nothing is done, but for a periodic check that the loop goes on.
  };

  [[nodiscard]] bool logs_calls() const {
    return phase_ == Phase::kWatching || phase_ == Phase::kTracing || phase_ == Phase::kMeasuring;
  }
  [[nodiscard]] bool can_replay() const { return !env_.plan.metrics.empty(); }  // Not after an attach.
  // Marked regions may come too seldom for the timer, so they are replayed.
  [[nodiscard]] bool uses_timer() const { return !env_.plan.step_metrics.empty() && (!has_marks_ || !can_replay()); }
  [[nodiscard]] const Loop& loop() const { return follower_.loop(); }
  [[nodiscard]] bool is_loop_answered() const { return loop().anchor == answered_anchor_; }
  [[nodiscard]] bool is_outside_marks() const {
    return env_.rows.paused() || (has_marks_ ? !in_region_ : env_.plan.nvtx_marks_regions);
  }
  [[nodiscard]] Duration time_in_steps() const {
    return Clock::now() - phase_began_ - outside_time_;
  }  // Of this phase.
  CallSiteId take_host_work() { return host_ && !is_outside_marks() ? host_->take() : 0; }
  void as_own_pause(const std::function<void()>& work);
  bool come_to_rest(Gate::Lock& lock);
  void enter(Phase phase);

  [[nodiscard]] bool outlasts_earlier_loop(const Loop& later) const;
  void look_for_loop(Gate::Lock& lock);

  [[nodiscard]] std::size_t steps_to_trace() const;
  void begin_timing();
  void give_counters_back() noexcept {
    sampler_.release();
    sampler_.await();
  }
  void leave_loop();
  void step_began(Gate::Lock& lock, Device& device);
  void end_tracing(Gate::Lock& lock, Device& device);
  void note_memory(Device& device, Step& step) const;
  void end_timing(Gate::Lock& lock);
  bool has_sped_up(Gate::Lock& lock);
  [[nodiscard]] bool is_main_loop() const;
  void end_measuring(Gate::Lock& lock);
  void log_and_measure(Gate::Lock& lock, Submission& submission, const Placed& placed, CallSiteId host_work);
  bool choose_to_measure(CallLog::Entry& entry, Operation& operation, const Submission& submission);

  void spool(record::StepFound& found);
  void answer();
  void answer_with_what_there_is(Gate::Lock& lock);

  Plan plan_of_measurer_;
  ModeEnvironment env_;
  KernelMode measurer_;
  TracedGraphs traced_graphs_{env_};
  StepSampler sampler_{env_};

  Phase phase_ = Phase::kWatching;
  bool is_changing_phase_ = false;  // A thread is waiting for the GPU on the way to the next phase.
  Clock::time_point phase_began_ = Clock::now();
  std::size_t steps_in_phase_ = 0;
  CallLog log_;
  std::optional<HostWatch> host_;
  std::map<std::uint64_t, LaunchId> measured_;  // By kind.
  bool has_replayed_ = false;
  bool runs_on_for_sampler_ = false;
  Duration own_time_{};      // Spent on measuring.
  Duration waiting_time_{};  // In the program's waits for the GPU, in this phase.
  Clock::time_point wait_began_at_;
  CallbackCost cost_before_phase_;
  Duration outside_time_{};  // Between marked regions.

  // The user's marks.
  bool has_marks_ = false;
  bool in_region_ = false;
  bool is_first_in_region_ = false;
  std::uint64_t region_ended_ns_ = 0;

  // The search.
  std::size_t next_look_at_entries_ = 0;
  Clock::time_point next_look_;
  MainLoop main_loop_{env_.plan.attachment_ns == 0};

  // The loop, and where the program is in it.
  LoopFollower follower_;
  std::size_t steps_to_time_ = 0;
  std::vector<std::size_t> step_starts_;  // In the log.

  // What has been found out.
  TimedSteps timed_;
  std::optional<record::StepFound> found_;
  std::vector<CallLog::Entry> timed_entries_;
  std::optional<std::uint64_t> answered_anchor_;
};

}  // namespace warpscope
