#include "analysis/changes/step_time.h"

#include <functional>
#include <numeric>
#include <span>

#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
using Cause = StepTime::Cause;
using CallKind = StepCall::Kind;

double between(std::uint64_t earlier_ns, std::uint64_t later_ns) {
  return later_ns > earlier_ns ? static_cast<double>(later_ns - earlier_ns) : 0;
}

// A copy of pageable memory returns only when the host's side of it is done.
bool holds_host(const StepCall& call) { return call.kind == CallKind::kWait || call.is_pageable; }

struct HostTimes {
  std::vector<double> before_ns;  // Between each call and the one before.
  std::vector<bool> is_own_work;  // Whether that was the program's own work, and not the way to a launch.
  std::vector<double> launch_ns;
  double stretches_ns = 0;
};

// A launch takes a few microseconds. A framework's code before it takes a few dozen, and at times hundreds. So a short
// stretch in Python is the program's own only if the host was found at another line.
bool is_hosts_own_work(const Profile& profile, const StepCall& call, double before_ns, bool is_python) {
  constexpr auto kLongStretchNs = static_cast<double>(kLongStretch.count());
  constexpr double kLongestInFrameworkNs = 1'000'000;
  const bool was_elsewhere = call.host_work != 0 && !is_same_line(profile, call.host_work, call.site);
  return before_ns >= (is_python && !was_elsewhere ? kLongestInFrameworkNs : kLongStretchNs);
}

HostTimes host_times_of(const Profile& profile, const Step& step) {
  // A launch that takes this many times as long as most has waited for room in the queue.
  constexpr double kSlowestTimesUsual = 5;
  std::vector<double> in_calls;
  for (const StepCall& call : step.calls) {
    if (call.kind == CallKind::kKernel) in_calls.push_back(between(call.host_start_ns, call.host_end_ns));
  }
  std::ranges::sort(in_calls);
  const double longest_call_ns = in_calls.empty() ? 0 : kSlowestTimesUsual * in_calls[in_calls.size() / 2];

  const bool is_python = std::ranges::any_of(step.calls, [&](const StepCall& call) {
    return std::ranges::any_of(profile.call_sites[call.site].frames,
                               [](const Frame& frame) { return frame.file.ends_with(".py"); });
  });
  HostTimes times;
  std::uint64_t reached_ns = step.host_start_ns;
  for (const StepCall& call : step.calls) {
    const double before_ns = times.before_ns.emplace_back(between(reached_ns, call.host_start_ns));
    // The nodes of a graph share one call.
    const double in_call_ns = between(std::max(reached_ns, call.host_start_ns), call.host_end_ns);
    const bool is_own = !holds_host(call) && call.kind != CallKind::kOutside;
    times.is_own_work.push_back(is_hosts_own_work(profile, call, before_ns, is_python));
    times.launch_ns.push_back((times.is_own_work.back() ? 0 : before_ns) +
                              (is_own ? std::min(in_call_ns, longest_call_ns) : 0));
    if (times.is_own_work.back()) times.stretches_ns += before_ns;
    reached_ns = std::max(reached_ns, call.host_end_ns);
  }
  return times;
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

// Finds out what the host was doing while the GPU had nothing to do.
class GapExplainer {
 public:
  GapExplainer(const Profile& profile, const Step& step, const HostTimes& host, StepTime& into)
      : profile_(profile), step_(step), host_(host), into_(into) {}

  // The call at `next` ended the gap. The gap that ends the step is ended by its first call, a round later.
  void explain(std::uint64_t start_ns, double length_ns, std::size_t next, bool ends_step) {
    constexpr std::uint64_t kWayToGpuNs = 5000;
    constexpr std::size_t kCallsAfterWait = 3;
    const StepCall& ender = step_.calls[next];
    explained_until_ns_ = start_ns;
    const bool was_queued = ends_step ? step_.calls.back().host_end_ns +
                                                static_cast<std::uint64_t>(host_.before_ns[next]) + 2 * kWayToGpuNs <
                                            start_ns
                                      : ender.host_end_ns + kWayToGpuNs < start_ns;
    const std::size_t count = step_.calls.size();
    std::optional<CallSiteId> wait;
    for (std::size_t back = 0; back < count && !was_queued; ++back) {
      const std::size_t index = (next + count - back) % count;
      const StepCall& call = step_.calls[index];
      if (back > next && !ends_step && !step_.repeats) break;
      if (back > 0 && call.end_ns > 0 && !holds_host(call) && back >= kCallsAfterWait) break;
      if (back > 0 && holds_host(call) && !wait) wait = call.site;
      // What the host did before a call that the GPU has already run did not keep the GPU waiting.
      const bool has_wrapped = back > next;
      const bool is_of_next_round = ends_step && !has_wrapped;
      if (!is_of_next_round && (has_wrapped != ends_step || call.host_end_ns <= start_ns)) continue;
      if (call.kind == CallKind::kOutside)
        length_ns -= std::min(length_ns, between(std::max(start_ns, call.host_start_ns), call.host_end_ns));
      if (!host_.is_own_work[index]) continue;
      const double part_ns = std::min(length_ns, host_.before_ns[index]);
      add(Cause::kHostWork, call.host_work != 0 ? call.host_work : call.site, part_ns);
      length_ns -= part_ns;
    }
    if (was_queued) {
      add(Cause::kQueued, ender.site, length_ns);
    } else {
      add(wait ? Cause::kWait : Cause::kLaunching, wait.value_or(ender.site), length_ns);
    }
  }

 private:
  void add(Cause cause, CallSiteId site, double time_ns) {
    if (time_ns <= 0) return;
    into_.gaps.push_back({cause, site, explained_until_ns_, static_cast<std::uint64_t>(time_ns)});
    explained_until_ns_ += into_.gaps.back().length_ns;
    const Frame* frame = profile_.call_sites[site].users_frame();
    const auto [place, is_new] =
        places_.try_emplace({cause, frame != nullptr ? describe(*frame) : ""}, into_.idle.size());
    if (is_new) into_.idle.push_back({cause, site});
    into_.idle[place->second].time_ns += time_ns;
    ++into_.idle[place->second].gaps;
  }

  const Profile& profile_;
  const Step& step_;
  const HostTimes& host_;
  StepTime& into_;
  std::uint64_t explained_until_ns_ = 0;
  std::map<std::pair<Cause, std::string>, std::size_t> places_;
};

void explain_gaps(const Profile& profile, const Step& step, const HostTimes& host,
                  std::span<const std::size_t> in_order, StepTime& into) {
  GapExplainer explainer(profile, step, host, into);
  if (in_order.empty()) return;
  const std::uint64_t first_ns = step.calls[in_order.front()].start_ns;
  std::uint64_t until_ns = first_ns;
  for (const std::size_t index : in_order) {
    const StepCall& call = step.calls[index];
    if (call.start_ns > until_ns) explainer.explain(until_ns, between(until_ns, call.start_ns), index, false);
    until_ns = std::max(until_ns, call.end_ns);
  }
  std::uint64_t end_ns = first_ns + step.traced_wall_ns;
  for (const StepCall& call : step.calls)
    end_ns += call.kind == CallKind::kOutside ? call.host_end_ns - call.host_start_ns : 0;
  if (step.repeats && end_ns > until_ns) explainer.explain(until_ns, between(until_ns, end_ns), in_order.front(), true);
}

// The trace slows each launch and not the host's other work, so the gaps that launching makes give way first.
void fit_to_undisturbed_step(StepTime& time) {
  double excess_ns = -time.idle_ns;
  for (const StepTime::Idle& each : time.idle) excess_ns += each.time_ns;
  const auto scale = [&](std::initializer_list<Cause> causes, double least_kept) {
    double total_ns = 0;
    for (const Cause cause : causes) total_ns += time.idle_ns_by(cause);
    if (total_ns <= 0) return;
    const double factor = std::max(least_kept, 1 - excess_ns / total_ns);
    for (StepTime::Idle& each : time.idle) each.time_ns *= std::ranges::count(causes, each.cause) > 0 ? factor : 1;
    excess_ns -= (1 - factor) * total_ns;
  };
  if (excess_ns > 0) scale({Cause::kLaunching, Cause::kWait}, 0.1);
  scale({Cause::kLaunching, Cause::kWait, Cause::kHostWork, Cause::kQueued}, 0);
  std::ranges::stable_sort(time.idle, std::greater{}, &StepTime::Idle::time_ns);
}
}  // namespace

double StepTime::idle_ns_by(Cause cause) const {
  double total_ns = 0;
  for (const Idle& each : idle) total_ns += each.cause == cause ? each.time_ns : 0;
  return total_ns;
}

bool is_same_line(const Profile& profile, CallSiteId one, CallSiteId other) {
  const Frame* first = profile.call_sites[one].users_frame();
  const Frame* second = profile.call_sites[other].users_frame();
  return first == nullptr || second == nullptr ? first == second : *first == *second;
}

StepTime step_time_of(const Profile& profile, const Step& step) {
  std::vector<std::size_t> in_order;
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    if (step.calls[index].end_ns > 0) in_order.push_back(index);
  }
  std::ranges::stable_sort(in_order, {}, [&](std::size_t index) { return step.calls[index].start_ns; });
  const auto communicates = [&](const StepCall& call) {
    const Launch* launch = profile.find_launch(call.launch);
    return launch != nullptr && is_collective(profile.names_of(*launch).mangled);
  };

  StepTime time{&step, static_cast<double>(step.wall_ns)};
  const double all_ns = covered_by(step, in_order, [](const StepCall&) { return true; });
  time.kernel_ns = covered_by(
      step, in_order, [&](const StepCall& call) { return call.kind == CallKind::kKernel && !communicates(call); });
  time.copy_ns = covered_by(step, in_order, std::not_fn(communicates)) - time.kernel_ns;
  time.communication_ns = all_ns - time.kernel_ns - time.copy_ns;
  // The traced round may have been a slow one, most of all in its waits for other ranks.
  const double waited_ns = std::min(time.communication_ns, std::max(0.0, all_ns - time.wall_ns));
  time.communication_ns -= waited_ns;
  // It may also have been a fast one, since the GPU's clock falls as it heats up. That explains a longer step only if
  // the GPU was what held the step up. Otherwise the host was slower, and the difference is idle time.
  constexpr double kNearlyAlwaysBusy = 0.95;
  const bool was_gpu_bound = all_ns >= kNearlyAlwaysBusy * static_cast<double>(step.traced_wall_ns);
  const double fit = was_gpu_bound && step.wall_ns > step.traced_wall_ns
                         ? ratio(step.wall_ns, step.traced_wall_ns)
                         : std::min(1.0, time.wall_ns / std::max(all_ns - waited_ns, 1.0));
  for (double* part_ns : {&time.kernel_ns, &time.copy_ns, &time.communication_ns}) *part_ns *= fit;
  time.idle_ns = std::max(0.0, time.wall_ns - time.kernel_ns - time.copy_ns - time.communication_ns);

  const HostTimes host = host_times_of(profile, step);
  explain_gaps(profile, step, host, in_order, time);
  fit_to_undisturbed_step(time);

  const double traced_launching_ns = std::accumulate(host.launch_ns.begin(), host.launch_ns.end(), 0.0);
  // One traced round can meet a hiccup, which the mean of the timed ones rules out.
  const double at_most_ns =
      step.steps_timed > 0 ? std::min(time.wall_ns, static_cast<double>(step.timed_host_ns)) : time.wall_ns;
  const double launching_ns =
      std::min(at_most_ns, std::clamp(traced_launching_ns - between(step.wall_ns, step.traced_wall_ns),
                                      traced_launching_ns / 4, traced_launching_ns));
  for (const double cost_ns : host.launch_ns)
    time.launch_cost_ns.push_back(cost_ns * launching_ns / std::max(traced_launching_ns, 1.0));
  time.host_ns = std::min(at_most_ns, launching_ns + host.stretches_ns);
  return time;
}

}  // namespace warpscope
