#pragma once

#include "collector/live_pass.h"

namespace warpscope::collector {

// --replay-mode app-range: one pass over each marked range in each run of the program. The first run has no pass. It
// times the ranges, and shows the launcher whether any process marks one.
class AppRangeStrategy final : public Strategy {
 public:
  AppRangeStrategy(Session& session, CounterDesk& desk);

  void before_work(Submission& submission) override;
  void after_work(Submission& submission, bool succeeded) override;
  void before_context_ends(Device& /*device*/) override { end_range(); }
  void region_began(const std::string& name) override;
  void region_ended() override;
  void stand_down() noexcept override { pass_.reset(); }
  void tidy() override;
  bool flush(bool process_ends) override;

 private:
  struct Range {
    PassLedger::Key key;
    PassLedger::Entry entry;
    std::optional<Timing> extent;
  };

  void begin_range(Submission& submission, const std::string& name);
  void end_range();

  Session& session_;
  CounterDesk& desk_;
  PassLedger ledger_;
  std::optional<std::string> unstarted_;  // The name of a range that has had no launch yet.
  std::optional<Range> range_;
  std::unique_ptr<LivePass> pass_;
};

}  // namespace warpscope::collector
