#include "engine/advise/timed_steps.h"

#include <utility>

namespace warpscope {

// Counting a call delays the GPU only if the GPU was waiting for that call.
void apply_timing(const TimedSteps& timed, Step& step) {
  if (timed.steps == 0) return;
  std::uint64_t calls = 0;
  std::uint64_t awaited_calls = 0;
  std::uint64_t busy_ns = 0;
  std::uint64_t busy_until_ns = 0;
  std::uint64_t last_call_ns = 0;
  for (const StepCall& call : step.calls) {
    if (call.kind == StepCall::Kind::kOutside) continue;
    const bool is_own_call =
        std::exchange(last_call_ns, call.host_start_ns) != call.host_start_ns;  // Not a graph's node.
    calls += is_own_call ? 1 : 0;
    if (call.end_ns == 0) continue;
    awaited_calls += is_own_call && busy_until_ns > 0 && call.host_end_ns > busy_until_ns ? 1 : 0;
    busy_ns += call.end_ns - std::clamp(busy_until_ns, call.start_ns, call.end_ns);
    busy_until_ns = std::max(busy_until_ns, call.end_ns);
  }
  const std::uint64_t idle_ns = timed.wall_ns - std::min(timed.wall_ns, busy_ns);
  step.steps_timed = timed.steps;
  step.wall_ns = timed.wall_ns - std::min(idle_ns, awaited_calls * timed.callback_ns);
  step.timed_host_ns = timed.host_ns - std::min(timed.host_ns, calls * timed.callback_ns);
}

}  // namespace warpscope
