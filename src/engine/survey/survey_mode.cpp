#include "engine/survey/survey_mode.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/threads.h"
#include "model/metrics.h"

namespace warpscope {
namespace {

// The first synchronisations read the trace, so that a short program that ends without exit handlers has its times.
constexpr int kEarlyReads = 4;

constexpr const char* kNoDramBytes =
    "this survey has no bytes of DRAM: CUPTI cannot sample them on this GPU. If it is CUPTI 12.8, use a later one";

bool has_dram_bytes(const CounterSchedule& schedule) {
  const std::vector<std::string>& sampled = schedule.groups.at(0).metrics;
  return std::ranges::find_first_of(sampled, names_of(Metric::kDramReadBytes)) != sampled.end();
}

}  // namespace

SurveyMode::SurveyMode(const ModeEnvironment& env) : env_(env), is_survey_(env.plan.mode == Mode::kSurvey) {
  if (is_survey_) env.rows.observe([this](const TraceRecord& record, auto row) { on_trace(record, row); });
}

// Returns whether it has paused the program to do so.
bool SurveyMode::start_sampling(const Device& device) {
  if (!is_survey_ || env_.idle.capturing() || samplers_.contains(device.ordinal())) return false;
  std::unique_ptr<SurveySampler>& sampler = samplers_[device.ordinal()];
  if (!host_sampler_) host_sampler_.emplace(env_.calls, HostSampler::kShortestStall);
  if (env_.plan.is_live) return false;
  const std::uint64_t start_ns = env_.tracer.now_ns();
  try {
    const CounterSchedule schedule =
        env_.instruments.schedule_on_timer(env_.counters.chip_of(device), env_.plan.metrics.timed);
    sampler = std::make_unique<SurveySampler>(env_, device, schedule);
    if (!has_dram_bytes(schedule)) env_.sink.emit(record::Notice{false, kNoDramBytes});
  } catch (const Error&) {
    // Ranks that share a GPU cannot all sample it, and times alone still make a survey.
    no_counters_ = env_.counters.with_likely_holder(device, current_failure());
    env_.sink.emit(record::Notice{false, "this survey has times but no counters: " + no_counters_.text});
  }
  env_.counters.note_use();
  note_own_pause(device.ordinal(), start_ns);
  return true;
}

// The program has been held from then until now, so every GPU that it uses may have stood idle for us.
void SurveyMode::note_own_pause(std::uint32_t device, std::uint64_t start_ns) {
  const std::uint64_t end_ns = env_.tracer.now_ns();
  meters_.try_emplace(device);
  for (auto& [ordinal, meter] : meters_) meter.add_own_pause(start_ns, end_ns);
  env_.sink.emit(TimelineEvent{EventKind::kOwnPause, "", device, thread_id(), start_ns, end_ns});
}

// Of the stretch that the call which is being made has ended.
void SurveyMode::note_host_work() {
  const CallSiteId site = host_sampler_ ? host_sampler_->take() : 0;
  if (site == 0 || !wants_copies()) return;
  const CallClock::Stretch stretch = CallClock::stretch_before_call();
  const std::uint64_t start_ns =
      env_.tracer.now_ns() - static_cast<std::uint64_t>((Clock::now() - stretch.start).count());
  env_.rows.sites().spool(site);
  env_.sink.emit(TimelineEvent{EventKind::kHostWork, "", 0, thread_id(), start_ns,
                               start_ns + static_cast<std::uint64_t>(stretch.length().count()), 0, site});
}

void SurveyMode::spool_usage() {
  for (auto& [ordinal, meter] : meters_) {
    if (const std::optional<GpuUsage> usage = meter.total()) env_.sink.emit(record::Usage{ordinal, *usage});
  }
}

bool SurveyMode::wants_copies() {
  const Selector& selector = env_.rows.selector();
  return is_survey_ && !env_.rows.paused() && !selector.exhausted() &&
         selector.passes_nvtx(NvtxTracker::instance().covering());
}

// Holds the program while a sampler changes its interval, which is once in most runs. Returns whether it has.
bool SurveyMode::pause_for_sampler(Gate::Lock& lock, const Device& device) {
  // Each wait lets other threads in, and one of them may end the sampling.
  const auto asking = [&]() -> SurveySampler* {
    const auto found = samplers_.find(device.ordinal());
    return found != samplers_.end() && found->second && found->second->wants_pause() ? found->second.get() : nullptr;
  };
  if (asking() == nullptr) return false;
  const std::uint64_t start_ns = env_.tracer.now_ns();
  const Clock::time_point deadline = Clock::now() + 2 * env_.idle.patience();
  env_.idle.settle(lock, &device, env_.idle.brief_limit());
  while (asking() != nullptr && Clock::now() < deadline) {
    asking()->grant_pause();
    env_.idle.let_others_run(lock, std::chrono::milliseconds(1));
  }
  note_own_pause(device.ordinal(), start_ns);
  return true;
}

// Between collections no sampler waits for a pause, so a launch has only to be counted.
bool SurveyMode::passes_over(const Device& /*device*/, const KernelFunction& function) {
  return samplers_.empty() && env_.rows.paused() && env_.rows.rules_out(function.name);
}

// The decision of this mode. Nothing is measured here: a launch only gets its row. Its
// counters are cut from the GPU's samples later, once the trace says when it ran.
void SurveyMode::before_work(Gate::Lock& lock, Submission& submission) {
  note_host_work();
  if (pause_for_sampler(lock, *submission.device)) submission.arrived_at = Clock::now();
  if (submission.has_kernel()) {
    if (is_survey_) submission.site.called_ns = env_.tracer.now_ns();
    if (!env_.rows.admit(submission)) return;
    if (start_sampling(*submission.device)) submission.arrived_at = Clock::now();
    if (submission.rows_from_trace) submission.hazard = no_counters_;
    if (submission.hides_kernels || submission.launches_kernels())
      meters_[submission.device->ordinal()].note_missed_work();
  } else if (!wants_copies()) {
    return;
  }
  env_.rows.follow(submission);
  const Duration delay = Clock::now() - submission.arrived_at + std::exchange(delay_at_exit_, {});
  if (is_survey_ && !submission.rows_from_trace)
    delays_[submission.correlation] = {static_cast<std::uint64_t>(delay.count()), env_.tracer.now_ns()};
}

void SurveyMode::after_work(Gate::Lock& /*lock*/, Submission& submission, bool succeeded) {
  if (!succeeded) {
    env_.rows.withdraw(submission);
    delays_.erase(submission.correlation);
  }
  delay_at_exit_ = Clock::now() - submission.arrived_at;
}

void SurveyMode::on_trace(const TraceRecord& record, std::optional<LaunchId> row) {
  const bool is_selected = record.kind == EventKind::kKernel ? row.has_value() : record.followed;
  const auto delay = delays_.extract(record.correlation);
  meters_[record.device].add(record.kind, record.timing.start_ns, record.timing.end_ns, record.kernel, is_selected,
                             delay ? delay.mapped() : UsageMeter::Delay{});
  const auto sampler = samplers_.find(record.device);
  if (sampler != samplers_.end() && sampler->second) {
    sampler->second->add_work(record.timing, row);
  } else if (row && !env_.plan.is_live) {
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
    const std::uint64_t thread = change.range.pushed ? thread_id() : 0;
    open_ranges_[change.token] = {EventKind::kNvtx, change.range.name, 0, thread, env_.tracer.now_ns()};
  } else if (auto node = open_ranges_.extract(change.token)) {
    node.mapped().end_ns = env_.tracer.now_ns();
    env_.sink.emit(node.mapped());
  }
}

void SurveyMode::wait_began(std::uint32_t correlation) {
  note_host_work();
  if (!samplers_.empty() && wants_copies()) wait_starts_ns_[correlation] = env_.tracer.now_ns();
}

// A call that returns at once is a program that polls, and would fill the timeline.
void SurveyMode::wait_ended(std::uint32_t correlation) {
  constexpr std::uint64_t kShortestWaitNs = 3000;
  const auto start_ns = wait_starts_ns_.extract(correlation);
  if (!start_ns) return;
  const std::uint64_t end_ns = env_.tracer.now_ns();
  if (end_ns < start_ns.mapped() + kShortestWaitNs) return;
  const CallSiteId site = env_.rows.sites().of_call({});
  env_.sink.emit(TimelineEvent{EventKind::kWait, "", 0, thread_id(), start_ns.mapped(), end_ns, 0, site});
}

void SurveyMode::after_wait_or_download(Gate::Lock& /*lock*/) {
  if (early_reads_ == kEarlyReads || !env_.rows.awaits_timings()) return;
  ++early_reads_;
  env_.rows.harvest(false);
  spool_usage();
}

void SurveyMode::read_trace() {
  if (!env_.idle.capturing()) env_.rows.harvest(false);
  if (const std::uint64_t dropped = env_.tracer.take_dropped(); dropped > 0) {
    env_.sink.emit(record::Lost{"trace records", dropped});
    for (auto& [ordinal, meter] : meters_) meter.note_missed_work();
  }
}

void SurveyMode::on_timer(Gate::Lock& /*lock*/) {
  read_trace();
  // For a program that ends with no exit handlers. It takes a millisecond, so it is not done each time.
  constexpr int kTicksBetweenUsages = 5;
  if (++ticks_ % kTicksBetweenUsages == 0) spool_usage();
}

bool SurveyMode::flush(Gate::Lock& lock, Flush /*kind*/) {
  if (!env_.rows.awaits_timings() && samplers_.empty() && meters_.empty()) return true;
  if (env_.idle.settle(lock, nullptr)) env_.rows.stop_tracing();
  read_trace();
  spool_usage();
  meters_.clear();
  delays_.clear();
  stand_down();
  return true;
}

void SurveyMode::stand_down() noexcept {
  samplers_.clear();
  host_sampler_.reset();
}

}  // namespace warpscope
