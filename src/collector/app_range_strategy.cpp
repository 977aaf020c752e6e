#include "collector/app_range_strategy.h"

#include <utility>

namespace warpscope::collector {

AppRangeStrategy::AppRangeStrategy(Session& session, CounterDesk& desk)
    : session_(session), desk_(desk), ledger_(session.folder.path() / session.name) {
  if (session.plan.run == 0 || session.plan.whole_program_range) unstarted_ = kWholeProgram;
  session.journal.number_rows_from(LaunchId{session.plan.run} << 40U);
  session.journal.observe([this](const TraceRecord& record, std::optional<LaunchId>) {
    if (!range_) return;
    Timing& extent = range_->extent ? *range_->extent : range_->extent.emplace(record.timing);
    extent = {std::min(extent.start_ns, record.timing.start_ns), std::max(extent.end_ns, record.timing.end_ns),
              extent.stream, std::nullopt};
  });
}

void AppRangeStrategy::begin_range(Submission& submission, const std::string& name) {
  LaunchSite site = submission.site;
  site.origin = Origin::kRange;
  if (name != kWholeProgram && !session_.journal.selector().select_range(site)) return;
  Range range{ledger_.next_key({name, {}, {}})};
  if (const PassLedger::Entry* known = ledger_.find(range.key)) {
    range.entry = *known;
  } else {
    range.entry.row = session_.journal.add_row(
        name, {}, site, "it did not match between the runs of the program by name and order, so passes are missing");
    ledger_.put(range.key, range.entry);
  }

  // Earlier work that has not finished would be counted with the range's.
  const IdleWaiter::Outcome rest = session_.idle.settle(submission.device, session_.idle.fair_limit());
  if (rest) session_.journal.harvest(true);
  try {
    nvidia::CudaDevice& device = real(*submission.device);
    const bool passes_left = range.entry.passes_done < desk_.metrics_of(device).passes;
    if (session_.plan.run > 0 && passes_left) {
      if (!rest) throw Error(rest.obstacle);
      pass_ =
          std::make_unique<LivePass>(session_, desk_, ledger_, device, nvidia::RangeStyle::kOneRange, range.entry, 1);
      pass_->add(range.key, range.entry);
    }
  } catch (const Error& error) {
    desk_.release();
    session_.sink.emit(
        record::Missed{range.entry.row.value_or(0), record::Data::kCounters, session_.journal.explain(error)});
  }
  range_ = std::move(range);
}

void AppRangeStrategy::end_range() {
  if (!range_) return;
  const bool at_rest = static_cast<bool>(session_.idle.settle(nullptr, session_.idle.fair_limit()));
  session_.journal.harvest(at_rest);
  const std::optional<Range> range = std::exchange(range_, std::nullopt);
  const std::unique_ptr<LivePass> pass = std::move(pass_);
  if (range && range->extent && at_rest)
    session_.sink.emit(record::Timed{range->entry.row.value_or(0), *range->extent});
  if (!pass) return;
  try {
    const Watchdog::Watch watch(session_.workshop().watchdog, "the work of a range", std::chrono::minutes(10));
    pass->finish();
  } catch (const Error& error) {
    pass->miss(session_.journal.explain(error));
  }
  desk_.release();
}

void AppRangeStrategy::before_work(Submission& submission) {
  if (unstarted_ && submission.has_kernel() && !session_.journal.paused()) {
    begin_range(submission, std::exchange(unstarted_, std::nullopt).value_or(""));
  }
  if (range_ && session_.plan.run == 0 && !submission.rows_from_trace) session_.journal.follow(submission);
}

void AppRangeStrategy::after_work(Submission& submission, bool succeeded) {
  if (!succeeded) session_.journal.withdraw(submission);
}

void AppRangeStrategy::region_began(const std::string& name) {
  end_range();
  unstarted_ = name;
}

void AppRangeStrategy::region_ended() {
  unstarted_.reset();
  end_range();
}

void AppRangeStrategy::tidy() {
  if (!session_.idle.capturing()) session_.journal.harvest(false);
}

bool AppRangeStrategy::flush(bool /*process_ends*/) {
  end_range();
  return true;
}

}  // namespace warpscope::collector
