#include "engine/range/range_mode.h"

#include <utility>

namespace warpscope {

void RangeMode::begin_row(Gate::Lock& lock, Submission& submission) {
  const std::string name = std::exchange(unstarted_, std::nullopt).value_or(kWholeProgram);
  LaunchSite site = submission.site;
  site.origin = Origin::kRange;
  if (marked_any_ && !env_.rows.selector().select_range(site)) return;

  const LaunchId row = env_.rows.add_row(name, {}, site, because(ReasonCode::kProgramEnded));
  Recorder::Assessment assessment = recorder_.assess(submission);
  if (!assessment.hazard && !open_for(lock, submission, assessment, env_.idle.fair_limit())) {
    env_.sink.emit(record::Withdrawn{row});  // Another thread began the same range first.
  } else if (assessment.hazard) {
    env_.sink.emit(record::Missed{row, record::Data::kCounters, assessment.hazard});
    unmarked_failed_ = !marked_any_;
  } else {
    row_ = row;
  }
}

// The decision of this mode. A range is measured whole or not at all, so work that does not fit its window gives the
// range up. It is never cut in two.
void RangeMode::before_work(Gate::Lock& lock, Submission& submission) {
  if (submission.is_graph()) release_counters(lock);
  const bool wants_row = unstarted_ || (!marked_any_ && !unmarked_failed_);
  if (!has_window() && wants_row && submission.has_kernel() && !env_.rows.paused()) begin_row(lock, submission);
  if (follows_download(submission)) {
    if (const Reason obstacle = checkpoint(lock, [&] { recorder_.add_checkpoint(); })) abandon(obstacle);
  }
  while (scan_again_if_needed(lock)) {
  }
  if (submission.is_graph()) env_.counters.release();  // Another thread's replay may have taken them again.
  if (!has_window()) return;

  const Recorder::Assessment assessment = recorder_.assess(submission);
  if (assessment.hazard) {
    abandon(assessment.hazard);
  } else if (recorder_.fits(submission, assessment) && recorder_.reserve(submission, assessment)) {
    env_.rows.follow(submission);
  } else {
    submission.stagings.clear();
    abandon(because(ReasonCode::kRangeNotRecordable));
  }
}

void RangeMode::after_work(Gate::Lock& /*lock*/, Submission& submission, bool succeeded) {
  if (!succeeded) {
    env_.rows.withdraw(submission);
  } else if (submission.window && !recorder_.append(submission) && submission.staging_failed) {
    abandon(because(ReasonCode::kUpload));
  }
}

void RangeMode::region_began(Gate::Lock& /*lock*/, const std::string& name) {
  if (!std::exchange(marked_any_, true)) abandon({ReasonCode::kRangeNotRecordable, "the program marks its own ranges"});
  unstarted_ = name;
}

void RangeMode::region_ended(Gate::Lock& lock) {
  unstarted_.reset();
  close_or_abandon(lock);
}

void RangeMode::interrupt(Gate::Lock& lock, const Boundary& boundary) {
  if (marked_any_) {
    abandon({ReasonCode::kRangeNotRecordable, "the range contains " + boundary.call +
                                                  ", which cannot be replayed; --replay-mode app-range measures it"});
  } else {
    close_before(lock, boundary);
  }
}

bool RangeMode::replay(Window& window) {
  const std::optional<LaunchId> row = std::exchange(row_, std::nullopt);
  if (!row) return false;
  env_.rows.harvest(true);
  std::optional<Timing> whole;
  for (const Operation& operation : window.operations) {
    if (*operation.timing) whole = covering(whole, **operation.timing);
  }
  if (whole) env_.sink.emit(record::Timed{*row, *whole});
  replay_range(window, *row);
  return false;
}

void RangeMode::give_up(Window& /*window*/, const Reason& reason) {
  if (row_) env_.sink.emit(record::Missed{*row_, record::Data::kCounters, reason});
  row_.reset();
  unmarked_failed_ = !marked_any_;
}

}  // namespace warpscope
