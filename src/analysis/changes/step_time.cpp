#include "analysis/changes/step_time.h"

#include <cmath>
#include <functional>
#include <span>

#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {

double between(std::uint64_t earlier_ns, std::uint64_t later_ns) {
  return later_ns > earlier_ns ? static_cast<double>(later_ns - earlier_ns) : 0;
}

double covered_by(const Step& step, std::span<const std::size_t> in_order,
                  const std::function<bool(const StepCall&)>& is_counted) {
  double total_ns = 0;
  std::uint64_t until_ns = 0;
  for (const std::size_t index : in_order) {
    const StepCall& call = step.calls[index];
    if (!is_counted(call)) continue;
    total_ns += between(std::max(call.start_ns, until_ns), call.end_ns);
    until_ns = std::max(until_ns, call.end_ns);
  }
  return total_ns;
}

// The trace slows each launch and not the host's other work, so the gaps that launching makes give way first.
void fit_to_undisturbed_step(StepTime& time) {
  double excess_ns = -time.idle_ns;
  for (const IdleTime& each : time.idle) excess_ns += each.time_ns;
  const auto scale = [&](std::initializer_list<IdleCause> causes, double least_kept) {
    double total_ns = 0;
    for (const IdleCause cause : causes) total_ns += time.idle_ns_by(cause);
    if (total_ns <= 0) return;
    const double factor = std::max(least_kept, 1 - excess_ns / total_ns);
    for (IdleTime& each : time.idle) each.time_ns *= std::ranges::count(causes, each.cause) > 0 ? factor : 1;
    excess_ns -= (1 - factor) * total_ns;
  };
  if (excess_ns > 0) scale({IdleCause::kLaunching, IdleCause::kWait}, 0.1);
  scale({IdleCause::kLaunching, IdleCause::kWait, IdleCause::kHostWork, IdleCause::kQueued}, 0);
}
}  // namespace

double StepTime::idle_ns_by(IdleCause cause) const {
  double total_ns = 0;
  for (const IdleTime& each : idle) total_ns += each.cause == cause ? each.time_ns : 0;
  return total_ns;
}

StepTime step_time_of(const Profile& profile, const Step& step) {
  const std::vector<std::size_t> in_order = work_in_gpu_order(step);
  const auto communicates = [&](const StepCall& call) {
    const Launch* launch = profile.find_launch(call.launch);
    return launch != nullptr && is_collective(profile.names_of(*launch).mangled);
  };

  StepTime time{.step = &step, .rare = rare_stalls_of(profile, step)};
  time.wall_ns = time.typical_ns();
  const double all_ns = covered_by(step, in_order, [](const StepCall&) { return true; });
  time.kernel_ns = covered_by(step, in_order, [&](const StepCall& call) {
    return call.kind == StepCall::Kind::kKernel && !communicates(call);
  });
  time.copy_ns = covered_by(step, in_order, std::not_fn(communicates)) - time.kernel_ns;
  time.communication_ns = all_ns - time.kernel_ns - time.copy_ns;
  // The traced round may have been a slow one, most of all in its waits for other ranks.
  const double waited_ns = std::min(time.communication_ns, std::max(0.0, all_ns - time.wall_ns));
  time.communication_ns -= waited_ns;
  // It may also have been a fast one, since the GPU's clock falls as it heats up. That explains a longer step only if
  // the GPU was what held the step up. Otherwise the host was slower, and the difference is idle time.
  constexpr double kNearlyAlwaysBusy = 0.95;
  const auto traced_ns = static_cast<double>(step.traced_wall_ns);
  const bool was_gpu_bound = all_ns >= kNearlyAlwaysBusy * traced_ns;
  time.gpu_scale = was_gpu_bound && time.wall_ns > traced_ns
                       ? time.wall_ns / std::max(traced_ns, 1.0)
                       : std::min(1.0, time.wall_ns / std::max(all_ns - waited_ns, 1.0));
  // Or it had less work than the mean round, as with batches of different sizes.
  const double mean_busy_ns = std::min(static_cast<double>(step.mean_busy_ns), time.wall_ns);
  if (time.communication_ns == 0) time.gpu_scale = std::max(time.gpu_scale, mean_busy_ns / std::max(all_ns, 1.0));
  for (double* part_ns : {&time.kernel_ns, &time.copy_ns, &time.communication_ns}) *part_ns *= time.gpu_scale;
  time.idle_ns = std::max(0.0, std::round(time.wall_ns - time.kernel_ns - time.copy_ns - time.communication_ns));

  time.idle = add_up_by_cause_and_line(profile, gaps_of(profile, step));
  fit_to_undisturbed_step(time);
  for (const IdleTime& stall : time.rare.idle) {
    time.wall_ns += stall.time_ns;
    time.idle_ns += stall.time_ns;
    time.idle.push_back(stall);
  }
  std::ranges::stable_sort(time.idle, std::greater{}, &IdleTime::time_ns);
  return time;
}

std::optional<StepTime> slowest_step_of(const Profile& profile) {
  std::optional<StepTime> slowest;
  for (const Step& step : profile.steps) {
    StepTime time = step_time_of(profile, step);
    if (!slowest || time.wall_ns - time.communication_ns > slowest->wall_ns - slowest->communication_ns)
      slowest = std::move(time);
  }
  return slowest;
}

}  // namespace warpscope
