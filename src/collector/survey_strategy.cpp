#include "collector/survey_strategy.h"

#include <unistd.h>

#include "collector/nvtx_tracker.h"
#include "nvidia/cupti/activity_tracer.h"

namespace warpscope::collector {

SurveyStrategy::SurveyStrategy(Session& session, CounterDesk& desk)
    : session_(session), desk_(desk), is_survey_(session.plan.mode == Mode::kSurvey) {
  if (is_survey_) session.journal.observe([this](const TraceRecord& record, auto row) { on_trace(record, row); });
}

void SurveyStrategy::start_sampling(nvidia::CudaDevice& device) {
  if (!is_survey_ || session_.idle.capturing() || samplers_.contains(device.ordinal())) return;
  std::unique_ptr<SurveySampler>& sampler = samplers_[device.ordinal()];
  try {
    sampler = std::make_unique<SurveySampler>(device.info(), desk_.chip_of(device), session_.plan.metrics.timed,
                                              session_.sink);
  } catch (const Error& error) {
    // Ranks that share a GPU cannot all sample it, and times alone still make a survey.
    no_counters_ = error.what();
    session_.sink.emit(record::Notice{false, "this survey has times but no counters: " + no_counters_});
  }
  desk_.note_use();
}

void SurveyStrategy::before_work(Submission& submission) {
  Journal& journal = session_.journal;
  if (submission.has_kernel()) {
    if (!journal.admit(submission)) return;
    start_sampling(real(*submission.device));
    if (submission.rows_from_trace) submission.hazard = no_counters_;
  } else if (!is_survey_ || journal.paused() || journal.selector().exhausted() ||
             !journal.selector().passes_nvtx(NvtxTracker::instance().covering())) {
    return;
  }
  journal.follow(submission);
}

void SurveyStrategy::after_work(Submission& submission, bool succeeded) {
  if (!succeeded) session_.journal.withdraw(submission);
}

void SurveyStrategy::on_trace(const TraceRecord& record, std::optional<LaunchId> row) {
  const auto sampler = samplers_.find(record.device);
  if (sampler != samplers_.end() && sampler->second) {
    sampler->second->add_work(record.timing, row);
  } else if (row) {
    session_.sink.emit(record::Missed{*row, record::Data::kCounters, no_counters_});
  }
  if (record.kind != EventKind::kKernel && record.followed) {
    session_.sink.emit(TimelineEvent{record.kind, "", record.device, record.timing.stream, record.timing.start_ns,
                                     record.timing.end_ns, record.bytes});
  }
}

void SurveyStrategy::nvtx_changed(std::uint64_t token, bool opened, const NvtxRange& range) {
  if (!is_survey_) return;
  if (opened && !session_.journal.paused()) {
    open_ranges_[token] = {EventKind::kNvtx, range.name, 0, range.pushed ? static_cast<std::uint64_t>(gettid()) : 0,
                           nvidia::trace_clock_ns()};
  } else if (auto node = open_ranges_.extract(token)) {
    node.mapped().end_ns = nvidia::trace_clock_ns();
    session_.sink.emit(node.mapped());
  }
}

// So that a short program that ends without exit handlers still has its times.
void SurveyStrategy::after_synchronize() {
  if (eager_reads_left_ == 0 || !session_.journal.awaits_timings()) return;
  --eager_reads_left_;
  session_.journal.harvest(false);
}

void SurveyStrategy::tidy() {
  if (!session_.idle.capturing()) session_.journal.harvest(false);
  if (const std::uint64_t dropped = nvidia::ActivityTracer::instance().take_dropped(); dropped > 0) {
    session_.sink.emit(record::Lost{"trace records", dropped});
  }
}

bool SurveyStrategy::flush(bool /*process_ends*/) {
  if (!session_.journal.awaits_timings() && samplers_.empty()) return true;
  if (session_.idle.settle(nullptr, session_.idle.fair_limit())) session_.journal.stop_tracing();
  tidy();
  samplers_.clear();
  return true;
}

}  // namespace warpscope::collector
