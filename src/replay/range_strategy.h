#pragma once

#include "replay/replay_strategy.h"

namespace warpscope {

// --replay-mode range: one window and one row for each marked range. In a program that has marked none so far, the
// range runs from the first launch to the end, or to a call that cannot be recorded.
class RangeStrategy final : public ReplayStrategy {
 public:
  using ReplayStrategy::ReplayStrategy;

  void before_work(Submission& submission) override;
  void after_work(Submission& submission, bool succeeded) override;
  void region_began(const std::string& name) override;
  void region_ended() override;

 private:
  void replay(Window& window) override;
  void give_up(Window& window, const std::string& reason) override;
  void interrupt(const Barrier& barrier) override;

  void begin_row(Submission& submission);

  bool marked_any_ = false;
  bool unmarked_failed_ = false;
  bool heap_in_use_ = false;
  std::optional<std::string> unstarted_;  // The name of a range that has had no launch yet.
  std::optional<LaunchId> row_;           // Set while a window is open.
};

}  // namespace warpscope
