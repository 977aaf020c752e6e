#include "analysis/step/timeline.h"

#include <algorithm>
#include <array>
#include <functional>

namespace warpscope {
namespace {

struct Work {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  EventKind kind = EventKind::kKernel;
  std::string_view name;
};

// The work must be in order of start.
std::uint64_t covered_ns(const std::vector<Work>& work, const std::function<bool(EventKind)>& counted) {
  std::uint64_t total = 0;
  std::uint64_t until = 0;
  for (const Work& each : work) {
    if (!counted(each.kind) || each.end_ns <= until) continue;
    total += each.end_ns - std::max(each.start_ns, until);
    until = each.end_ns;
  }
  return total;
}

}  // namespace

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"kernel",         "copy to device", "copy to host",
                                                      "copy on device", "memset",         "NVTX range"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::optional<TimelineSummary> timeline_of(const Profile& profile, std::uint32_t gpu) {
  constexpr std::size_t kGapsShown = 5;
  std::vector<Work> work;
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing || !is_on_timeline(launch)) continue;
    work.push_back(
        {launch.timing->start_ns, launch.timing->end_ns, EventKind::kKernel, profile.names_of(launch).function});
  }
  for (const TimelineEvent& event : profile.gpus[gpu].events) {
    if (event.kind != EventKind::kNvtx) work.push_back({event.start_ns, event.end_ns, event.kind, name_of(event.kind)});
  }
  if (work.empty()) return std::nullopt;
  std::ranges::stable_sort(work, {}, &Work::start_ns);

  TimelineSummary summary;
  const Work* last = work.data();
  for (const Work& each : work) {
    if (each.start_ns > last->end_ns) {
      summary.idle_ns += each.start_ns - last->end_ns;
      summary.longest_gaps.push_back({last->end_ns - work[0].start_ns, each.start_ns - last->end_ns,
                                      std::string(last->name), std::string(each.name)});
      std::ranges::stable_sort(summary.longest_gaps, std::greater{}, &TimelineSummary::Gap::length_ns);
      summary.longest_gaps.resize(std::min(kGapsShown, summary.longest_gaps.size()));
    }
    if (each.end_ns > last->end_ns) last = &each;
  }
  summary.span_ns = last->end_ns - work[0].start_ns;
  summary.kernel_ns = covered_ns(work, [](EventKind kind) { return kind == EventKind::kKernel; });
  summary.copy_ns =
      covered_ns(work, [](EventKind kind) { return kind != EventKind::kKernel && kind != EventKind::kFill; });
  summary.overlap_ns =
      summary.kernel_ns + summary.copy_ns - covered_ns(work, [](EventKind kind) { return kind != EventKind::kFill; });
  return summary;
}

std::uint64_t origin_ns(const Profile& profile) {
  std::uint64_t origin = UINT64_MAX;
  for (const Launch& launch : profile.launches) {
    if (launch.timing) origin = std::min(origin, launch.timing->start_ns);
  }
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) origin = std::min(origin, event.start_ns);
  }
  return origin;
}

}  // namespace warpscope
