#pragma once

#include "engine/replay/replaying_mode.h"

namespace warpscope {

// --replay-mode kernel: counters for each launch, by replaying windows of launches.
class KernelMode final : public ReplayingMode {
 public:
  using ReplayingMode::ReplayingMode;

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void after_synchronize(Gate::Lock& lock) override;
  void region_ended(Gate::Lock& lock) override;

 private:
  // When the open window is next examined. Each look costs a wait for the GPU.
  struct NextChecks {
    std::size_t close_at_operations = 0;
    std::size_t weigh_at_kernels = 16;
  };

  void replay(Window& window) override;
  void give_up(Window& window, const Reason& reason) override;

  Recorder::Assessment assess(const Submission& submission);
  Recorder::Assessment find_window(Gate::Lock& lock, Submission& submission, bool is_selected);
  bool holds_long_work(Gate::Lock& lock);
  void close_if_due(Gate::Lock& lock);

  std::map<std::string, ReasonCode> waiting_kernels_;  // By name, with the reason that each is a boundary.
  NextChecks next_checks_;
  int early_closes_ = 0;
};

}  // namespace warpscope
