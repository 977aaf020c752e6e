#pragma once

#include "engine/core/collection_mode.h"
#include "engine/core/host_sampler.h"
#include "engine/survey/survey_sampler.h"
#include "model/usage_meter.h"

namespace warpscope {

// One run under the activity trace, with no replay. For `survey` it adds the timeline and timed counter
// samples. It also serves a plan that needs no counters at all.
class SurveyMode final : public CollectionMode {
 public:
  explicit SurveyMode(const ModeEnvironment& env);

  bool passes_over(const Device& /*device*/, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void wait_began(std::uint32_t correlation) override;
  void wait_ended(std::uint32_t correlation) override;
  void after_wait_or_download(Gate::Lock& lock) override;
  void nvtx_changed(const NvtxTracker::Change& change) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override;

 private:
  bool start_sampling(const Device& device);
  bool pause_for_sampler(Gate::Lock& lock, const Device& device);
  void note_own_pause(std::uint32_t device, std::uint64_t start_ns);
  void note_host_work();
  void spool_usage();
  bool wants_copies();
  void read_trace();
  void on_trace(const TraceRecord& record, std::optional<LaunchId> row);

  ModeEnvironment env_;
  bool is_survey_;
  std::map<std::uint32_t, std::unique_ptr<SurveySampler>> samplers_;  // By ordinal. Null where there is none.
  std::map<std::uint32_t, UsageMeter> meters_;                        // By ordinal.
  std::unordered_map<std::uint32_t, UsageMeter::Delay> delays_;       // By correlation, until the trace has the work.
  Duration delay_at_exit_{};                                          // It holds up the next call.
  Reason no_counters_;
  std::optional<HostSampler> host_sampler_;  // From the first selected launch on.
  std::map<std::uint64_t, TimelineEvent> open_ranges_;
  std::map<std::uint32_t, std::uint64_t> wait_starts_ns_;  // By correlation.
  int early_reads_ = 0;
  int ticks_ = 0;
};

}  // namespace warpscope
