#include "engine/advise/timed_steps.h"

#include <utility>

namespace warpscope {
namespace {
std::uint64_t busy_time_ns(const Step& step) {
  std::uint64_t busy_ns = 0;
  std::uint64_t until_ns = 0;
  for (const StepCall& call : step.calls) {
    if (call.end_ns == 0) continue;
    busy_ns += call.end_ns - std::clamp(until_ns, call.start_ns, call.end_ns);
    until_ns = std::max(until_ns, call.end_ns);
  }
  return busy_ns;
}
}  // namespace

std::uint64_t mean_busy_ns(std::span<const Step> traced, std::uint64_t wall_ns) {
  std::uint64_t all_busy_ns = 0;
  std::uint64_t all_ns = 0;
  std::uint64_t most_ns = 0;
  for (const Step& step : traced) {
    const std::uint64_t busy_ns = busy_time_ns(step);
    all_busy_ns += busy_ns;
    all_ns += step.traced_wall_ns;
    most_ns = std::max(most_ns, busy_ns);
  }
  const double busy_share = std::min(1.0, ratio(all_busy_ns, all_ns));
  return std::min(most_ns, static_cast<std::uint64_t>(busy_share * static_cast<double>(wall_ns)));
}

// Counting a call delays the GPU only if the GPU was waiting for that call.
void apply_timing(const TimedSteps& timed, Step& step) {
  if (timed.steps == 0) return;
  std::uint64_t calls = 0;
  std::uint64_t awaited_calls = 0;
  std::uint64_t busy_until_ns = 0;
  std::uint64_t last_call_ns = 0;
  for (const StepCall& call : step.calls) {
    if (call.kind == StepCall::Kind::kOutside) continue;
    const bool is_own_call =
        std::exchange(last_call_ns, call.host_start_ns) != call.host_start_ns;  // Not a graph's node.
    calls += is_own_call ? 1 : 0;
    if (call.end_ns == 0) continue;
    awaited_calls += is_own_call && busy_until_ns > 0 && call.host_end_ns > busy_until_ns ? 1 : 0;
    busy_until_ns = std::max(busy_until_ns, call.end_ns);
  }
  const std::uint64_t idle_ns = timed.wall_ns - std::min(timed.wall_ns, busy_time_ns(step));
  step.steps_timed = timed.steps;
  step.wall_ns = timed.wall_ns - std::min(idle_ns, awaited_calls * timed.callback_ns);
  step.timed_host_ns = timed.host_ns - std::min(timed.host_ns, calls * timed.callback_ns);
}

}  // namespace warpscope
