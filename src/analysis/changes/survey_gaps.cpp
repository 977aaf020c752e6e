#include "analysis/changes/survey_gaps.h"

#include "analysis/totals/timeline.h"

namespace warpscope {
namespace {

struct GpuWork {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  const Launch* launch = nullptr;  // Null for a copy.
};

// Whether any of these spans, which are in order of their ends, ends after one time and starts before another.
bool any_between(const std::vector<Timing>& spans, std::uint64_t after_ns, std::uint64_t before_ns) {
  const auto first = std::ranges::upper_bound(spans, after_ns, {}, &Timing::end_ns);
  return first != spans.end() && first->start_ns < before_ns;
}

std::vector<Timing> host_spans(const Profile& profile, std::uint32_t process, EventKind kind) {
  std::vector<Timing> spans;
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) {
      if (gpu.process == process && event.kind == kind) spans.push_back({event.start_ns, event.end_ns});
    }
  }
  std::ranges::sort(spans, {}, &Timing::end_ns);
  return spans;
}

bool holds_all_work(const Profile& profile, std::uint32_t gpu) {
  constexpr double kNearlyAll = 0.99;
  const std::optional<GpuUsage>& usage = profile.gpus[gpu].usage;
  std::uint64_t kernel_ns = 0;
  for (const Launch& launch : profile.launches) kernel_ns += launch.gpu == gpu ? launch.gpu_time_ns() : 0;
  return usage && !usage->misses_work && ratio(kernel_ns, usage->kernel_ns) >= kNearlyAll;
}

}  // namespace

std::optional<std::vector<StepTime::Gap>> gaps_in_survey(const Profile& profile, std::uint32_t gpu) {
  using enum StepTime::Cause;
  constexpr std::uint64_t kWayToGpuNs = 10'000;
  if (!holds_all_work(profile, gpu)) return std::nullopt;
  std::vector<GpuWork> works;
  std::vector<std::uint64_t> calls_ns;
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !is_on_timeline(launch)) continue;
    works.push_back({launch.timing->start_ns, launch.timing->end_ns, &launch});
    calls_ns.push_back(launch.site.called_ns);
  }
  for (const TimelineEvent& event : profile.gpus[gpu].events) {
    if (!is_on_host(event.kind)) works.push_back({event.start_ns, event.end_ns});
  }
  std::ranges::stable_sort(works, {}, &GpuWork::start_ns);
  std::ranges::sort(calls_ns);
  const std::vector<Timing> waits = host_spans(profile, profile.gpus[gpu].process, EventKind::kWait);
  const std::vector<Timing> pauses = host_spans(profile, profile.gpus[gpu].process, EventKind::kOwnPause);

  // Only launches have the time of their call, so a gap before a copy goes by the launch that follows it.
  std::vector<const Launch*> next_launch(works.size() + 1);
  for (std::size_t at = works.size(); at-- > 0;)
    next_launch[at] = works[at].launch != nullptr ? works[at].launch : next_launch[at + 1];

  std::vector<StepTime::Gap> gaps;
  std::uint64_t until_ns = works.empty() ? 0 : works.front().start_ns;
  for (std::size_t at = 0; at < works.size(); until_ns = std::max(until_ns, works[at++].end_ns)) {
    const std::uint64_t end_ns = works[at].start_ns;
    if (end_ns <= until_ns || any_between(pauses, until_ns, end_ns)) continue;
    const LaunchSite site = next_launch[at] != nullptr ? next_launch[at]->site : LaunchSite{};
    const std::uint64_t called_ns = std::min(site.called_ns, end_ns);
    const auto later_call = std::ranges::lower_bound(calls_ns, called_ns);
    const std::uint64_t since_ns = later_call != calls_ns.begin() ? called_ns - later_call[-1] : 0;
    StepTime::Cause cause = since_ns >= static_cast<std::uint64_t>(kLongStretch.count()) ? kHostWork : kLaunching;
    if (any_between(waits, until_ns, end_ns)) cause = kWait;
    if (called_ns == 0) cause = kUnknown;
    if (called_ns > 0 && called_ns + kWayToGpuNs < until_ns) cause = kQueued;
    gaps.push_back({cause, site.call_site, until_ns, end_ns - until_ns});
  }
  return gaps;
}

}  // namespace warpscope
