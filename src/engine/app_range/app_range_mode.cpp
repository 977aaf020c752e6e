#include "engine/app_range/app_range_mode.h"

#include <utility>

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestRange = 10min;

}  // namespace

AppRangeMode::AppRangeMode(const ModeEnvironment& env, const std::filesystem::path& ledger_stem)
    : env_(env), ledger_(ledger_stem) {
  if (env.plan.run == 0 || env.plan.whole_program_range) unstarted_ = kWholeProgram;
  env.rows.number_rows_for_run(env.plan.run);
  env.rows.observe([this](const TraceRecord& record, std::optional<LaunchId>) {
    if (range_) range_->extent = covering(range_->extent, record.timing);
  });
}

void AppRangeMode::begin_range(Gate::Lock& lock, Submission& submission, const std::string& name) {
  LaunchSite site = submission.site;
  site.origin = Origin::kRange;
  if (name != kWholeProgram && !env_.rows.selector().select_range(site)) return;

  Range range{.key = ledger_.next_key({name, {}, {}}), .device = submission.device};
  if (const PassLedger::Entry* known = ledger_.find(range.key)) {
    range.entry = *known;
  } else {
    range.entry.row = env_.rows.add_row(name, {}, site, because(ReasonCode::kUnmatchedRange));
    ledger_.put(range.key, range.entry);
  }

  // Earlier work that has not finished would be counted with the range's.
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, submission.device);
  if (rest) report_range(true);
  if (range_) {
    disqualify(*range_, rest.obstacle);
    disqualify(range, rest.obstacle);
    return;
  }
  begin_pass(*submission.device, range, rest);
  range_ = std::move(range);
}

void AppRangeMode::begin_pass(Device& device, const Range& range, const IdleWaiter::Outcome& rest) {
  try {
    const bool has_passes_left = range.entry.passes_done < env_.counters.metrics_of(device).passes;
    if (env_.plan.run == 0 || !has_passes_left || range.entry.excluded) return;
    if (!rest) throw MeasurementError(rest.obstacle);
    // The process that has the turn keeps it for its whole range, in which it may wait for our collectives.
    if (!take_turn_for(env_, device, range.entry,
                       env_.idle.has_collectives() ? env_.idle.patience() : usual_wait_for_turn(env_)))
      return;
    pass_ = std::make_unique<LivePass>(env_, ledger_, device, RangeStyle::kOneRange, range.entry, 1);
    pass_->add(range.key, range.entry);
  } catch (const Error&) {
    env_.counters.release();
    env_.sink.emit(
        record::Missed{range.entry.row.value_or(0), record::Data::kCounters, env_.rows.explain(current_failure())});
  }
}

// The range's counters would not be those of its work, so it gets none, in this run or a later one.
void AppRangeMode::disqualify(Range& range, const Reason& reason) {
  if (std::exchange(range.entry.excluded, true)) return;
  ledger_.put(range.key, range.entry);
  env_.sink.emit(record::Missed{.id = range.entry.row.value_or(0), .reason = reason, .retracts_values = true});
}

void AppRangeMode::finish_pass() {
  std::unique_ptr<LivePass> pass = std::move(pass_);
  if (!pass) return;
  const Watchdog::Watch watch(env_.watchdog, "the work of a range", kLongestRange);
  try {
    if (range_ && !range_->entry.excluded) pass->finish();
  } catch (const Error&) {
    pass->miss(env_.rows.explain(current_failure()));
  }
  pass.reset();
  env_.counters.release();
}

void AppRangeMode::report_range(bool at_rest) {
  env_.rows.harvest(at_rest);
  finish_pass();
  const std::optional<Range> range = std::exchange(range_, std::nullopt);
  if (range && range->extent && at_rest) env_.sink.emit(record::Timed{range->entry.row.value_or(0), *range->extent});
}

// If the GPU is still busy at the limit, the range is reported later.
void AppRangeMode::end_range(Gate::Lock& lock, std::optional<Duration> limit) {
  if (!range_) return;
  range_->has_ended = true;
  const bool at_rest = static_cast<bool>(env_.idle.settle(lock, nullptr, limit));
  if (at_rest && range_ && range_->has_ended) report_range(true);
}

// The decision of this mode. A pass counts whatever one context runs from its start to its stop. So it must cover all
// of the range's work and no other, or the range gets no counters.
void AppRangeMode::before_work(Gate::Lock& lock, Submission& submission) {
  if (range_ && range_->has_ended) end_range(lock, 0ms);
  if (unstarted_ && submission.has_kernel() && !env_.rows.paused()) {
    begin_range(lock, submission, std::exchange(unstarted_, std::nullopt).value_or(""));
  }
  if (!range_) return;

  if (range_->has_ended) {
    disqualify(*range_, because(ReasonCode::kGpuBusy));
    return;
  }
  if (range_->device == nullptr && submission.has_kernel())
    disqualify(*range_, because(ReasonCode::kRangeOutlivedContext));
  if (env_.plan.run == 0 && !submission.rows_from_trace) env_.rows.follow(submission);
}

void AppRangeMode::after_work(Gate::Lock& /*lock*/, Submission& submission, bool succeeded) {
  if (!succeeded) env_.rows.withdraw(submission);
}

// The memory for emptying the cache is needed only before a pass begins.
void AppRangeMode::make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) {
  if (env_.plan.run > 0 && !has_ample_room(device, bytes) && env_.idle.settle(lock, &device)) device.release_scratch();
}

void AppRangeMode::before_context_ends(Gate::Lock& lock, const Device& device) {
  if (!range_ || range_->device != &device) return;
  const bool at_rest = static_cast<bool>(env_.idle.settle(lock, nullptr));
  env_.rows.harvest(at_rest);
  // The process may end with no further word.
  if (at_rest && range_ && range_->extent)
    env_.sink.emit(record::Timed{range_->entry.row.value_or(0), *range_->extent});
}

// The pass must end with its context. The range stays open, and its values hold only if nothing more is launched.
void AppRangeMode::forget(Device& device) {
  if (!range_ || range_->device != &device) return;
  range_->device = nullptr;
  finish_pass();
}

void AppRangeMode::region_began(Gate::Lock& lock, const std::string& name) {
  end_range(lock);
  unstarted_ = name;
}

void AppRangeMode::region_ended(Gate::Lock& lock) {
  unstarted_.reset();
  end_range(lock);
}

void AppRangeMode::on_timer(Gate::Lock& lock) {
  if (env_.idle.capturing()) return;
  env_.rows.harvest(false);
  if (range_ && range_->has_ended) end_range(lock, 0ms);
}

bool AppRangeMode::flush(Gate::Lock& lock, Flush kind) {
  end_range(lock);
  if (range_ && kind == Flush::kFinal) report_range(false);
  return !range_;
}

}  // namespace warpscope
