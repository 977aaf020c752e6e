#include "engine/advise/loop_follower.h"

#include <utility>

namespace warpscope {

void LoopFollower::follow(Loop loop, const CallLog& log, std::span<const std::size_t> places) {
  loop_ = std::move(loop);
  const std::size_t last_start = places[loop_.starts.end()[-2]];
  const std::size_t next_start = places[loop_.starts.back()];
  const std::span<const CallLog::Entry> last_step = log.entries().subspan(last_start, next_start - last_start);
  counted_kernel_ = std::ranges::find_if(last_step, [](const CallLog::Entry& entry) {
                      return entry.function != nullptr;
                    })->function->name;
  counted_per_step_ = static_cast<std::size_t>(std::ranges::count_if(
      last_step, [&](const CallLog::Entry& entry) { return entry.function && is_counted(*entry.function); }));
  work_in_step_ = places.size() - loop_.starts.back();
  launches_in_step_ = static_cast<std::size_t>(std::ranges::count_if(
      log.entries().subspan(next_start), [](const CallLog::Entry& entry) { return entry.event.can_begin_step; }));
  unknown_sites_.clear();
}

bool LoopFollower::begins_step(const Placed& placed, bool is_launch, bool is_following) {
  if (std::exchange(last_token_, placed.token) != placed.token || placed.token == kMarkedStart) run_has_launch_ = false;
  const bool is_first_launch = is_launch && !std::exchange(run_has_launch_, true);
  if (!is_following) return false;
  if (placed.token == loop_.anchor)
    return loop_.every > 0 ? is_launch && launches_in_step_ >= loop_.every : is_first_launch;
  const bool is_unknown_site = placed.has_stack && !loop_.tokens.contains(placed.token);
  if (is_unknown_site && unknown_sites_.insert(placed.token).second && ++steps_with_unknown_site_[placed.token] == 2)
    has_sign_of_outer_loop_ = true;
  return false;
}

void LoopFollower::note_work(const Submission& submission) {
  work_in_step_ += submission.operations.size();
  launches_in_step_ += submission.has_kernel() ? 1 : 0;
}

void LoopFollower::step_began() {
  work_in_step_ = launches_in_step_ = 0;
  unknown_sites_.clear();
}

void LoopFollower::skipped_to_step() {
  last_token_ = 0;
  launches_in_step_ = loop_.every;
}

bool LoopFollower::has_left() const {
  constexpr std::size_t kLongestStepTimesUsual = 4;
  constexpr std::size_t kWorkBeyondAnyStep = 64;
  return unknown_sites_.size() > kMostUnknownSites ||
         work_in_step_ > kLongestStepTimesUsual * loop_.length + kWorkBeyondAnyStep;
}

}  // namespace warpscope
