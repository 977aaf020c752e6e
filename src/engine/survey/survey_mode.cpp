#include "engine/survey/survey_mode.h"

#include <unistd.h>

namespace warpscope {
namespace {

// The first synchronisations read the trace, so that a short program that ends without exit handlers has its times.
constexpr int kEarlyReads = 4;

}  // namespace

SurveyMode::SurveyMode(const ModeEnvironment& env) : env_(env), is_survey_(env.plan.mode == Mode::kSurvey) {
  if (is_survey_) env.rows.observe([this](const TraceRecord& record, auto row) { on_trace(record, row); });
}

void SurveyMode::start_sampling(const Device& device) {
  if (!is_survey_ || env_.idle.capturing() || samplers_.contains(device.ordinal())) return;
  std::unique_ptr<SurveySampler>& sampler = samplers_[device.ordinal()];
  try {
    const CounterSchedule schedule =
        env_.instruments.schedule_on_timer(env_.counters.chip_of(device), env_.plan.metrics.timed);
    sampler = std::make_unique<SurveySampler>(env_, device, schedule);
  } catch (const Error&) {
    // Ranks that share a GPU cannot all sample it, and times alone still make a survey.
    no_counters_ = env_.counters.with_likely_holder(device, current_failure());
    env_.sink.emit(record::Notice{false, "this survey has times but no counters: " + no_counters_.text});
  }
  env_.counters.note_use();
}

bool SurveyMode::wants_copies() {
  const Selector& selector = env_.rows.selector();
  return is_survey_ && !env_.rows.paused() && !selector.exhausted() &&
         selector.passes_nvtx(NvtxTracker::instance().covering());
}

// The decision of this mode. The program is never held, so nothing is measured here: a launch only gets its row. Its
// counters are cut from the GPU's samples later, once the trace says when it ran.
void SurveyMode::before_work(Gate::Lock& /*lock*/, Submission& submission) {
  if (submission.has_kernel()) {
    if (!env_.rows.admit(submission)) return;
    start_sampling(*submission.device);
    if (submission.rows_from_trace) submission.hazard = no_counters_;
  } else if (!wants_copies()) {
    return;
  }
  env_.rows.follow(submission);
}

void SurveyMode::after_work(Gate::Lock& /*lock*/, Submission& submission, bool succeeded) {
  if (!succeeded) env_.rows.withdraw(submission);
}

void SurveyMode::on_trace(const TraceRecord& record, std::optional<LaunchId> row) {
  const auto sampler = samplers_.find(record.device);
  if (sampler != samplers_.end() && sampler->second) {
    sampler->second->add_work(record.timing, row);
  } else if (row) {
    env_.sink.emit(record::Missed{*row, record::Data::kCounters, no_counters_});
  }
  if (record.kind != EventKind::kKernel && record.followed) {
    env_.sink.emit(TimelineEvent{record.kind, "", record.device, record.timing.stream, record.timing.start_ns,
                                 record.timing.end_ns, record.bytes});
  }
}

void SurveyMode::nvtx_changed(const NvtxTracker::Change& change) {
  if (!is_survey_) return;
  if (change.opened && !env_.rows.paused()) {
    const std::uint64_t thread = change.range.pushed ? static_cast<std::uint64_t>(gettid()) : 0;
    open_ranges_[change.token] = {EventKind::kNvtx, change.range.name, 0, thread, env_.tracer.now_ns()};
  } else if (auto node = open_ranges_.extract(change.token)) {
    node.mapped().end_ns = env_.tracer.now_ns();
    env_.sink.emit(node.mapped());
  }
}

void SurveyMode::after_synchronize(Gate::Lock& /*lock*/) {
  if (early_reads_ == kEarlyReads || !env_.rows.awaits_timings()) return;
  ++early_reads_;
  env_.rows.harvest(false);
}

void SurveyMode::read_trace() {
  if (!env_.idle.capturing()) env_.rows.harvest(false);
  if (const std::uint64_t dropped = env_.tracer.take_dropped(); dropped > 0)
    env_.sink.emit(record::Lost{"trace records", dropped});
}

bool SurveyMode::flush(Gate::Lock& lock, Flush /*kind*/) {
  if (!env_.rows.awaits_timings() && samplers_.empty()) return true;
  if (env_.idle.settle(lock, nullptr)) env_.rows.stop_tracing();
  read_trace();
  samplers_.clear();
  return true;
}

}  // namespace warpscope
