#pragma once

#include "replay/replay_strategy.h"

namespace warpscope {

// --replay-mode kernel: counters for each launch, by replaying windows of launches.
class WindowStrategy final : public ReplayStrategy {
 public:
  using ReplayStrategy::ReplayStrategy;

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Submission& submission) override;
  void after_work(Submission& submission, bool succeeded) override;
  void after_synchronize() override;
  void region_ended() override;

 private:
  void replay(Window& window) override;
  void give_up(Window& window, const std::string& reason) override;

  Recorder::Assessment assess(const Submission& submission);
  bool holds_long_work();
  void close_if_due();
  void close_host_window();

  std::map<std::string, const char*> waiting_kernels_;  // With the reason that each is a boundary.
  std::set<Handle> contexts_with_heap_;
  std::size_t next_try_at_ = 0;  // The window's length in operations at which closing is tried again.
  static constexpr std::size_t kFirstLook = 16;
  std::size_t next_look_at_ = kFirstLook;  // The count of kernels at which their time is added up again.
  // So that results appear early, and a short program that crashes or calls _exit loses nothing.
  int eager_closes_left_ = 4;
};

}  // namespace warpscope
