#include "replay/range_strategy.h"

#include <algorithm>
#include <utility>

#include "replay/reasons.h"

namespace warpscope {
namespace {

std::string hazard_in_range(const Recorder::Assessment& assessment, bool heap_in_use) {
  if (heap_in_use) return reason::kDeviceHeap;
  return assessment.hazard.empty() && assessment.uses_host_memory ? reason::kHostMemoryInRange : assessment.hazard;
}

}  // namespace

void RangeStrategy::begin_row(Submission& submission) {
  const std::string name = std::exchange(unstarted_, std::nullopt).value_or(kWholeProgram);
  LaunchSite site = submission.site;
  site.origin = Origin::kRange;
  if (marked_any_ && !shop_.journal.selector().select_range(site)) return;
  const LaunchId row = shop_.journal.add_row(name, {}, site, reason::kProgramEnded);

  Recorder::Assessment assessment = recorder_.assess(submission);
  assessment.hazard = hazard_in_range(assessment, heap_in_use_);
  if (assessment.hazard.empty() && !open_for(submission, assessment)) {
    return shop_.sink.emit(record::Withdrawn{row});  // Another thread began the same range first.
  }
  if (assessment.hazard.empty()) {
    row_ = row;
  } else {
    shop_.sink.emit(record::Missed{row, record::Data::kCounters, assessment.hazard});
    unmarked_failed_ = !marked_any_;
  }
}

void RangeStrategy::before_work(Submission& submission) {
  if (submission.is_graph()) release_counters();
  heap_in_use_ = heap_in_use_ || submission.uses_heap();
  const bool wanted = unstarted_ || (!marked_any_ && !unmarked_failed_);
  if (recorder_.window() == nullptr && wanted && submission.has_kernel() && !shop_.journal.paused()) {
    begin_row(submission);
  }
  if (recorder_.window() == nullptr) return;

  const Recorder::Assessment assessment = recorder_.assess(submission);
  if (const std::string hazard = hazard_in_range(assessment, heap_in_use_); !hazard.empty()) return abandon(hazard);
  if (!recorder_.fits(submission, assessment) || !recorder_.reserve(submission, assessment)) {
    submission.stagings.clear();
    return abandon("the range spans contexts, or uploads more than 64 MiB; --replay-mode app-range measures it");
  }
  shop_.journal.follow(submission);
}

void RangeStrategy::after_work(Submission& submission, bool succeeded) {
  if (!succeeded) return shop_.journal.withdraw(submission);
  if (submission.window && !recorder_.append(submission) && submission.staging_failed) abandon(reason::kUpload);
}

void RangeStrategy::region_began(const std::string& name) {
  if (!std::exchange(marked_any_, true)) abandon("the program marks its own ranges");
  unstarted_ = name;
}

void RangeStrategy::region_ended() {
  unstarted_.reset();
  close_or_abandon(false);
}

void RangeStrategy::interrupt(const Barrier& barrier) {
  if (!marked_any_) return close_or_abandon(barrier.blocks);
  abandon("the range contains " + barrier.call + ", which cannot be replayed; --replay-mode app-range measures it");
}

void RangeStrategy::replay(Window& window) {
  const std::optional<LaunchId> row = std::exchange(row_, std::nullopt);
  if (!row) return;
  shop_.journal.harvest(true);
  std::optional<Timing> whole;
  for (const Operation& operation : window.operations) {
    const std::optional<Timing>& timing = *operation.timing;
    if (!timing) continue;
    if (!whole) whole = Timing{timing->start_ns, timing->end_ns, timing->stream, {}};
    whole->start_ns = std::min(whole->start_ns, timing->start_ns);
    whole->end_ns = std::max(whole->end_ns, timing->end_ns);
  }
  if (whole) shop_.sink.emit(record::Timed{*row, *whole});
  replayer_.replay_range(window, *row);
}

void RangeStrategy::give_up(Window& /*window*/, const std::string& reason) {
  if (row_) shop_.sink.emit(record::Missed{*row_, record::Data::kCounters, reason});
  row_.reset();
  unmarked_failed_ = !marked_any_;
}

}  // namespace warpscope
