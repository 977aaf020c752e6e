#pragma once

#include "engine/replay/replaying_mode.h"

namespace warpscope {

// --replay-mode range: one window and one row for each marked range. In a program that has marked none so far, the
// range runs from the first launch to the end, or to a call that cannot be recorded.
class RangeMode final : public ReplayingMode {
 public:
  using ReplayingMode::ReplayingMode;

  bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) override { return false; }
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void region_began(Gate::Lock& lock, const std::string& name) override;
  void region_ended(Gate::Lock& lock) override;

 private:
  bool replay(Window& window) override;
  void give_up(Window& window, const Reason& reason) override;
  void interrupt(Gate::Lock& lock, const Boundary& boundary) override;

  void begin_row(Gate::Lock& lock, Submission& submission);

  bool marked_any_ = false;
  bool unmarked_failed_ = false;
  std::optional<std::string> unstarted_;  // The name of a range that has had no launch yet.
  std::optional<LaunchId> row_;           // Set while a window is open.
};

}  // namespace warpscope
