#pragma once

#include <utility>

#include "engine/advise/call_reader.h"

namespace warpscope {

// Where the program is in the loop that has been found, and whether it has left it. Needs the gate's lock.
class LoopFollower {
 public:
  [[nodiscard]] const Loop& loop() const { return loop_; }
  // `places` says where in the log each of the loop's events is.
  void follow(Loop loop, const CallLog& log, std::span<const std::size_t> places);
  void forget_loop() { loop_ = {}; }

  // Every call that is looked at comes through these two, in this order. Only with `is_following` can it begin a step.
  bool begins_step(const Placed& placed, bool is_launch, bool is_following);
  void note_work(const Submission& submission);
  void step_began();
  // The calls since the last that was looked at went unseen, and the next begins a step if it can.
  void skipped_to_step();

  // Whether the program has gone on to other work.
  [[nodiscard]] bool has_left() const;
  // Other work that keeps coming back may be the rest of an outer loop, which only a longer look can show. Each such
  // place is told of once.
  bool take_sign_of_outer_loop() { return std::exchange(has_sign_of_outer_loop_, false); }

  // Reading a stack takes time, so steps that are timed are counted by the launches of one kernel.
  void restart_count(std::size_t launches) { counted_ = launches; }
  void count(const KernelFunction& function) { counted_ += is_counted(function) ? 1 : 0; }
  // Whether this launch begins the step after that many, or comes later still.
  [[nodiscard]] bool is_past(std::size_t steps, const KernelFunction& function) const {
    return loop_.anchor != kMarkedStart && counted_ + (is_counted(function) ? 1 : 0) > steps * counted_per_step_;
  }
  [[nodiscard]] std::size_t steps_counted() const { return (counted_ - 1) / counted_per_step_; }

 private:
  [[nodiscard]] bool is_counted(const KernelFunction& function) const { return function.name == counted_kernel_; }

  Loop loop_;
  std::uint64_t last_token_ = 0;
  bool run_has_launch_ = false;  // Among the latest calls that have that token.
  std::size_t launches_in_step_ = 0;
  std::size_t work_in_step_ = 0;
  std::unordered_set<std::uint64_t> unknown_sites_;  // The tokens of this step that are not the loop's.
  std::map<std::uint64_t, int> steps_with_unknown_site_;
  bool has_sign_of_outer_loop_ = false;
  std::string counted_kernel_;  // By name, since a program may load its code anew in each step.
  std::size_t counted_per_step_ = 0;
  std::size_t counted_ = 0;
};

}  // namespace warpscope
