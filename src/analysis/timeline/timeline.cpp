#include "analysis/timeline/timeline.h"

#include <algorithm>
#include <array>
#include <boost/range/adaptor/reversed.hpp>

namespace warpscope {
namespace {

// By StepCall::Kind.
constexpr std::array kEventKinds = {EventKind::kKernel, EventKind::kUpload, EventKind::kDownload, EventKind::kCopy,
                                    EventKind::kFill,   EventKind::kWait,   EventKind::kOwnPause};

StepCall call_of_event(const TimelineEvent& event) {
  StepCall call{.kind = static_cast<StepCall::Kind>(std::ranges::find(kEventKinds, event.kind) - kEventKinds.begin()),
                .site = event.call_site,
                .bytes = event.bytes};
  (is_on_host(event.kind) ? call.host_start_ns : call.start_ns) = event.start_ns;
  (is_on_host(event.kind) ? call.host_end_ns : call.end_ns) = event.end_ns;
  return call;
}

// In order of their ends. A process files its waits with its first GPU, but they hold up the launches of all.
std::vector<StepCall> waits_and_pauses_of(const Profile& profile, std::uint32_t process) {
  std::vector<StepCall> calls;
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) {
      if (gpu.process == process && (event.kind == EventKind::kWait || event.kind == EventKind::kOwnPause))
        calls.push_back(call_of_event(event));
    }
  }
  std::ranges::sort(calls, {}, &StepCall::host_end_ns);
  return calls;
}

// A copy was asked for before it ran, before the launch that ran after it, and before the wait that it ended within.
void place_copies_on_host(std::vector<StepCall>& work, const std::vector<StepCall>& waits) {
  std::uint64_t next_call_ns = UINT64_MAX;
  for (StepCall& call : boost::adaptors::reverse(work)) {
    if (call.kind != StepCall::Kind::kKernel) {
      const auto wait = std::ranges::lower_bound(waits, call.end_ns, {}, &StepCall::host_end_ns);
      call.host_start_ns = call.host_end_ns =
          std::min({call.start_ns, next_call_ns, wait != waits.end() ? wait->host_start_ns : UINT64_MAX});
    }
    next_call_ns = call.host_start_ns;
  }
}

// A survey does not time the host's calls, so the stretch before one also holds the call before it. That may have taken
// the larger part, as when it loads a module, and the sample then does not explain the stretch.
void add_sampled_host_work(const Profile& profile, std::uint32_t process, std::vector<StepCall>& calls) {
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) {
      if (gpu.process != process || event.kind != EventKind::kHostWork) continue;
      const std::uint64_t length_ns = event.end_ns - event.start_ns;
      const auto next = std::ranges::upper_bound(calls, event.start_ns + length_ns / 2, {}, &StepCall::host_start_ns);
      if (next != calls.begin() && next != calls.end() &&
          std::prev(next)->host_end_ns + 2 * length_ns > next->host_start_ns)
        next->host_work = event.call_site;
    }
  }
}

}  // namespace

std::uint64_t origin_ns(const Profile& profile) {
  std::uint64_t origin = UINT64_MAX;
  for (const Launch& launch : profile.launches) {
    if (launch.timing) origin = std::min(origin, launch.timing->start_ns);
    if (launch.site.called_ns > 0) origin = std::min(origin, launch.site.called_ns);
  }
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) origin = std::min(origin, event.start_ns);
  }
  for (const Step& step : profile.steps) origin = std::min(origin, step.host_start_ns);
  return origin;
}

Step timeline_of_survey(const Profile& profile, std::uint32_t gpu) {
  Step step{.gpu = gpu};
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing || !is_on_timeline(launch)) continue;
    step.calls.push_back({.site = launch.site.call_site,
                          .host_start_ns = launch.site.called_ns,
                          .host_end_ns = launch.site.called_ns,
                          .start_ns = launch.timing->start_ns,
                          .end_ns = launch.timing->end_ns,
                          .launch = launch.id});
  }
  const bool has_host_times = std::ranges::any_of(step.calls, &StepCall::host_start_ns);
  for (const TimelineEvent& event : profile.gpus[gpu].events) {
    if (!is_on_host(event.kind)) step.calls.push_back(call_of_event(event));
  }
  std::ranges::stable_sort(step.calls, {}, &StepCall::start_ns);
  const std::vector<StepCall> waits = waits_and_pauses_of(profile, profile.gpus[gpu].process);
  if (has_host_times) place_copies_on_host(step.calls, waits);
  step.calls.insert(step.calls.end(), waits.begin(), waits.end());
  std::ranges::stable_sort(step.calls, {}, &StepCall::host_start_ns);
  add_sampled_host_work(profile, profile.gpus[gpu].process, step.calls);
  if (!step.calls.empty()) step.host_start_ns = step.calls.front().host_start_ns;
  return step;
}

bool holds_all_work(const Profile& profile, std::uint32_t gpu) {
  constexpr double kNearlyAll = 0.99;
  const std::optional<GpuUsage>& usage = profile.gpus[gpu].usage;
  std::uint64_t kernel_ns = 0;
  for (const Launch& launch : profile.launches) kernel_ns += launch.gpu == gpu ? launch.gpu_time_ns() : 0;
  return usage && !usage->misses_work && ratio(kernel_ns, usage->kernel_ns) >= kNearlyAll;
}

std::vector<std::size_t> work_in_gpu_order(const Step& step) {
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    if (step.calls[index].end_ns > 0) places.push_back(index);
  }
  std::ranges::stable_sort(places, {}, [&](std::size_t index) { return step.calls[index].start_ns; });
  return places;
}

std::uint64_t period_on_clock_ns(const Step& step) {
  std::uint64_t period_ns = step.traced_wall_ns;
  for (const StepCall& call : step.calls)
    period_ns += call.kind == StepCall::Kind::kOutside ? call.host_end_ns - call.host_start_ns : 0;
  return period_ns;
}

// An upload of pageable memory returns once its last part is on its way, which is before it ends.
bool holds_host(const StepCall& call) {
  using enum StepCall::Kind;
  if (call.kind != kUpload && call.kind != kDownload) return call.kind == kWait;
  return call.end_ns > 0 && call.host_end_ns >= (call.is_pageable ? call.start_ns : call.end_ns);
}

// A launch takes a few microseconds. A framework's code before it takes a few dozen, and at times hundreds. So a short
// stretch in Python is the program's own work only if the host was found at another line.
std::vector<HostStretch> host_stretches_of(const Profile& profile, const Step& step) {
  constexpr Duration kLongestInFramework = std::chrono::milliseconds(1);
  std::vector<bool> has_python_frames;
  has_python_frames.reserve(profile.call_sites.size());
  for (const CallSite& site : profile.call_sites) has_python_frames.push_back(site.has_python_frames());
  const bool is_python =
      std::ranges::any_of(step.calls, [&](const StepCall& call) { return has_python_frames[call.site]; });

  std::vector<HostStretch> stretches;
  stretches.reserve(step.calls.size());
  std::uint64_t last_return_ns = step.host_start_ns;
  for (const StepCall& call : step.calls) {
    // The nodes of a graph share one call, and the calls of several threads overlap.
    HostStretch stretch{std::min(last_return_ns, call.host_start_ns), call.host_start_ns};
    const bool was_elsewhere = call.host_work != 0 && !is_same_line(profile, call.host_work, call.site);
    stretch.is_own_work = last_return_ns > 0 && Duration(stretch.length_ns()) >=
                                                    (is_python && !was_elsewhere ? kLongestInFramework : kLongStretch);
    stretch.site = call.host_work != 0 ? call.host_work : call.site;
    stretches.push_back(stretch);
    last_return_ns = std::max(last_return_ns, call.host_end_ns);
  }
  return stretches;
}

bool is_same_line(const Profile& profile, CallSiteId one, CallSiteId other) {
  if (one == other) return true;
  const Frame* first = profile.call_sites[one].users_frame();
  const Frame* second = profile.call_sites[other].users_frame();
  return first == nullptr || second == nullptr ? first == second : *first == *second;
}

std::string_view name_of(const StepCall& call) {
  return call.kind == StepCall::Kind::kOutside ? "no part of the step"
                                               : name_of(kEventKinds.at(static_cast<std::size_t>(call.kind)));
}

}  // namespace warpscope
