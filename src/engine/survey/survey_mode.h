#pragma once

#include "engine/core/collection_mode.h"
#include "engine/survey/survey_sampler.h"

namespace warpscope {

// One run under the activity trace, with no replay and no waiting. For `survey` it adds the timeline and timed counter
// samples. It also serves a plan that needs no counters at all.
class SurveyMode final : public CollectionMode {
 public:
  explicit SurveyMode(const ModeEnvironment& env);

  bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) override { return false; }
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void after_synchronize(Gate::Lock& lock) override;
  void nvtx_changed(const NvtxTracker::Change& change) override;
  void on_timer(Gate::Lock& /*lock*/) override { read_trace(); }
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override { samplers_.clear(); }

 private:
  void start_sampling(const Device& device);
  bool wants_copies();
  void read_trace();
  void on_trace(const TraceRecord& record, std::optional<LaunchId> row);

  ModeEnvironment env_;
  bool is_survey_;
  std::map<std::uint32_t, std::unique_ptr<SurveySampler>> samplers_;  // By ordinal. Null where it failed.
  Reason no_counters_;
  std::map<std::uint64_t, TimelineEvent> open_ranges_;
  int early_reads_ = 0;
};

}  // namespace warpscope
