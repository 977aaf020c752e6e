#pragma once

#include "collector/counter_desk.h"
#include "collector/survey_sampler.h"

namespace warpscope::collector {

// One undisturbed run under the activity trace. For `survey` it adds the timeline and timed counter samples. It also
// serves a plan that needs no counters at all.
class SurveyStrategy final : public Strategy {
 public:
  SurveyStrategy(Session& session, CounterDesk& desk);

  [[nodiscard]] bool minds_barriers() override { return false; }
  void before_work(Submission& submission) override;
  void after_work(Submission& submission, bool succeeded) override;
  void after_synchronize() override;
  void before_context_ends(Device& /*device*/) override { flush(true); }
  void nvtx_changed(std::uint64_t token, bool opened, const NvtxRange& range) override;
  void tidy() override;
  bool flush(bool process_ends) override;

 private:
  void start_sampling(nvidia::CudaDevice& device);
  void on_trace(const TraceRecord& record, std::optional<LaunchId> row);

  Session& session_;
  CounterDesk& desk_;
  bool is_survey_;
  std::map<std::uint32_t, std::unique_ptr<SurveySampler>> samplers_;  // By ordinal. Null where it failed.
  std::string no_counters_;
  std::map<std::uint64_t, TimelineEvent> open_ranges_;
  int eager_reads_left_ = 4;
};

}  // namespace warpscope::collector
