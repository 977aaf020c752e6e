#include "analysis/timeline/rare_stalls.h"

namespace warpscope {
namespace {

// The stalls of one activity at one line.
struct LikeStalls {
  std::map<std::uint64_t, double> by_step_ns;
  double in_traced_step_ns = 0;
  HostStall longest;
};

std::map<CallSite::HostWorkKey, LikeStalls> like_stalls_of(const Profile& profile, const Step& step) {
  std::map<CallSite::HostWorkKey, LikeStalls> groups;
  for (const HostStall& stall : step.stalls) {
    LikeStalls& group = groups[profile.call_sites[stall.site].host_work_key()];
    group.by_step_ns[stall.step] += static_cast<double>(stall.length_ns);
    if (stall.length_ns > group.longest.length_ns) group.longest = stall;
  }
  for (const HostStretch& stretch : host_stretches_of(profile, step)) {
    const auto group =
        stretch.is_own_work ? groups.find(profile.call_sites[stretch.site].host_work_key()) : groups.end();
    if (group != groups.end()) group->second.in_traced_step_ns += static_cast<double>(stretch.length_ns());
  }
  return groups;
}

// What they take in a typical step: the traced one, or the median of those that were watched.
double usual_time_ns(const LikeStalls& group, std::uint64_t steps_watched) {
  std::vector<double> times_ns;
  times_ns.reserve(group.by_step_ns.size());
  for (const auto& [number, time_ns] : group.by_step_ns) times_ns.push_back(time_ns);
  std::ranges::sort(times_ns, std::greater{});
  return std::max(group.in_traced_step_ns, steps_watched / 2 < times_ns.size() ? times_ns[steps_watched / 2] : 0);
}

}  // namespace

RareStalls rare_stalls_of(const Profile& profile, const Step& step) {
  // The watched steps come later than the others, and the GPU's clock drifts by a few percent.
  constexpr double kLeastShareOfStep = 0.05;
  constexpr double kClearlyLonger = 2;
  if (step.stalls.empty()) return {};
  const auto watched = static_cast<double>(step.steps_watched);
  const double mean_ns = static_cast<double>(step.watched_ns) / watched;
  const auto timed_ns = static_cast<double>(step.wall_ns);
  // The timed steps may have held such stalls. The traced one is the median of several, but the trace has slowed it.
  const double typical_ns = std::min(timed_ns, static_cast<double>(step.traced_wall_ns));
  if (mean_ns - typical_ns < kLeastShareOfStep * mean_ns) return {};

  RareStalls rare;
  double all_ns = 0;
  for (const auto& [key, group] : like_stalls_of(profile, step)) {
    // Work that most steps do varies with the host's other load, and that is no stall.
    if (key.first == HostActivity::kOwnWork && 2 * group.by_step_ns.size() > step.steps_watched) continue;
    // A loader's workers deliver in bursts, so no step's wait is usual. The timed steps had only as much as fits in
    // them.
    const double usual_ns =
        key.first == HostActivity::kDataLoader
            ? std::max(0.0, group.in_traced_step_ns - (static_cast<double>(step.traced_wall_ns) - typical_ns))
            : usual_time_ns(group, step.steps_watched);
    IdleTime idle{IdleCause::kHostWork, group.longest.site, 0, 1};
    std::size_t steps = 0;
    for (const auto& [number, time_ns] : group.by_step_ns) {
      if (time_ns < kClearlyLonger * usual_ns) continue;
      idle.time_ns += (time_ns - usual_ns) / watched;
      ++steps;
    }
    if (steps > 1) {
      idle.once_in_steps = watched / static_cast<double>(steps);
      all_ns += rare.idle.emplace_back(idle).time_ns;
    } else if (idle.time_ns >= kLeastShareOfStep * mean_ns &&
               group.longest.length_ns > rare.single.value_or(HostStall{}).length_ns) {
      rare.single = group.longest;
    }
  }

  const double single_ns = static_cast<double>(rare.single.value_or(HostStall{}).length_ns) / watched;
  const double cost_ns = std::min(all_ns, mean_ns - typical_ns - single_ns);
  if (cost_ns < kLeastShareOfStep * mean_ns) return {.single = rare.single};
  for (IdleTime& idle : rare.idle) idle.time_ns *= cost_ns / all_ns;
  // A few timed steps can hold far more than their share of the stalls.
  rare.in_timed_steps_ns = std::min(timed_ns - typical_ns, std::max(cost_ns, timed_ns - (mean_ns - cost_ns)));
  return rare;
}

}  // namespace warpscope
