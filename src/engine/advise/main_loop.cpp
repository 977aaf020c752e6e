#include "engine/advise/main_loop.h"

#include <algorithm>

#include "sites/optimizers.h"

namespace warpscope {
namespace {
using namespace std::chrono_literals;

constexpr Duration kLongestWaitForTraining = 60s;
constexpr Duration kLongestSearchForWholeStep = 10s;
constexpr Duration kShortestLoopToName = 1s;
constexpr std::size_t kMostLoopsToName = 3;

bool has_training_work(const Loop& loop) { return loop.trains || loop.has_backward_pass; }
}  // namespace

bool MainLoop::awaits_training() const {
  return waits_for_training_ && !has_trained_ && has_optimizer() && first_loop_at_ &&
         Clock::now() - *first_loop_at_ < kLongestWaitForTraining;
}

bool MainLoop::is_part_of_a_step(const Loop& loop, Duration searched) const {
  return has_seen_optimizer_ && loop.has_backward_pass && !loop.trains && searched < kLongestSearchForWholeStep;
}

// Another loop takes this one's place only by holding more time.
void MainLoop::loop_left(bool had_all_phases) {
  has_left_after_all_phases_ = had_all_phases;
  time_to_outlast_ = std::max(time_to_outlast_, held_ + held_ / 2);
}

bool MainLoop::has_stayed_away(Duration time) {
  has_left_after_all_phases_ = false;
  time_away_ += time;
  if (time_away_ < held_) return false;
  start_anew();
  return true;
}

// An outer loop at a very different pace need not wait: the inner one was warming up, or is little of it. At the same
// pace it adds little to what is known, and must last long enough to be measured in turn.
bool MainLoop::is_outlasted_by(const Loop& later, const Loop& current, bool is_current_timed) const {
  if ((was_found_before_training_ && has_training_work(later)) || later.accumulates(current)) return true;
  if (!later.encloses(current)) return Duration(later.held_ns) > time_to_outlast_;
  const double times_faster = ratio(current.period_ns() * later.length, later.period_ns() * current.length);
  const bool has_same_pace = times_faster < kClearlyFaster && times_faster > 1 / kClearlyFaster;
  return !has_same_pace ||
         Duration(later.held_ns) > std::max(time_to_outlast_, is_current_timed ? kTimeOfAMainLoop : Duration());
}

// Short epochs never give one long stay in the training loop, so the stays are added up. One that has lasted through
// all phases had many steps.
bool MainLoop::is_next_epoch(const Loop& later, const Loop& current, Duration searched) const {
  const Duration away = std::max(searched - Duration(later.held_ns), Duration());
  const bool is_training_step = current.trains || (current.has_backward_pass && !has_seen_optimizer_);
  return has_left_after_all_phases_ && is_training_step && later.is_same_as(current) &&
         held_ >= kLeastOfEpochInSteps * (held_ + away);
}

void MainLoop::turn_to(const Loop& later, const Loop& current, const Step* step, bool is_next_epoch) {
  const bool begins_training = was_found_before_training_ && has_training_work(later);
  const bool is_apart = begins_training || (!later.is_same_as(current) && !later.encloses(current));
  if (step != nullptr && is_apart && held_ >= kShortestLoopToName && earlier_loops_.size() < kMostLoopsToName) {
    const auto is_kernel = [](const StepCall& call) { return call.kind == StepCall::Kind::kKernel; };
    const auto first = std::ranges::find_if(step->calls, is_kernel);
    const auto last = std::find_if(step->calls.rbegin(), step->calls.rend(), is_kernel);
    if (first != step->calls.end())
      earlier_loops_.push_back({first->site, last->site, static_cast<std::uint64_t>(held_.count())});
  }
  if (begins_training) start_anew();
  held_ = Duration(later.held_ns) + (is_next_epoch ? held_ : Duration());
  was_found_before_training_ = !has_trained_;
  if (!first_loop_at_) first_loop_at_ = Clock::now();
  if (waits_for_training_ && !has_trained_) look_for_optimizer();
}

}  // namespace warpscope
