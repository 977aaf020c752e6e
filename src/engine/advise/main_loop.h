#pragma once

#include "model/loop_finder.h"
#include "model/records.h"
#include "sites/call_sites.h"

namespace warpscope {

// Loading and warming up can repeat too, but seldom for this long.
constexpr Duration kTimeOfAMainLoop = std::chrono::seconds(3);
constexpr double kClearlyFaster = 1.5;

// Decides which of the loops that a program goes through is the one to answer for. Needs the gate's lock.
class MainLoop {
 public:
  // A program that is attached to may have trained long ago, so it is not waited for.
  explicit MainLoop(bool waits_for_training) : waits_for_training_(waits_for_training) {}

  void note_call(const CallSites::Found& site) {
    has_trained_ |= site.is_backward || site.is_in_optimizer;
    has_seen_optimizer_ |= site.is_in_optimizer;
  }
  // Whether the program has built an optimizer and has yet to train, so that its present loop is not the one.
  [[nodiscard]] bool awaits_training() const;

  // Whether the loop only adds up gradients, so that the optimizer's own loop is still worth a search.
  [[nodiscard]] bool is_part_of_a_step(const Loop& loop, Duration searched) const;

  // The time that the program has spent in the loop which is being followed.
  [[nodiscard]] Duration held() const { return held_; }
  void add_time(Duration time) { held_ += time; }
  // The program has gone on to other work before the loop had its answer.
  void loop_left(bool had_all_phases);
  // It is away from a loop that has its answer. Returns whether that has now lasted as long as the loop.
  bool has_stayed_away(Duration time);
  void came_back() { time_away_ = {}; }
  // The loops so far no longer count.
  void start_anew() { time_to_outlast_ = {}; }

  [[nodiscard]] bool is_outlasted_by(const Loop& later, const Loop& current, bool is_current_timed) const;
  [[nodiscard]] bool is_next_epoch(const Loop& later, const Loop& current, Duration searched) const;
  // `step` is that of the current loop, if it has one and has no answer.
  void turn_to(const Loop& later, const Loop& current, const Step* step, bool is_next_epoch);
  [[nodiscard]] const std::vector<EarlierLoop>& earlier_loops() const { return earlier_loops_; }

 private:
  bool waits_for_training_;
  bool has_trained_ = false;
  bool has_seen_optimizer_ = false;
  bool was_found_before_training_ = false;
  std::optional<Clock::time_point> first_loop_at_;
  Duration held_{};
  Duration time_to_outlast_{};  // That of the loop which the program was in before.
  Duration time_away_{};
  bool has_left_after_all_phases_ = false;
  std::vector<EarlierLoop> earlier_loops_;
};

}  // namespace warpscope
