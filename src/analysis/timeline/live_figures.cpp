#include "analysis/timeline/live_figures.h"

#include <utility>

#include "analysis/timeline/survey_steps.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kLiveSpanNs = 1'000'000'000;

struct LiveSpan {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t steps = 0;
};

std::optional<LiveSpan> latest_steps_on(const Profile& profile, std::uint32_t gpu) {
  constexpr std::size_t kFewestSteps = 3;
  const std::vector<Event> events = LaunchSequence(profile, gpu).events;
  const std::optional<Loop> loop = find_loop(events, kFewestSteps, true);
  if (!loop) return std::nullopt;
  auto start = loop->starts.rbegin();
  LiveSpan span{events[*start].time_ns, events[*start].time_ns};
  for (++start; start != loop->starts.rend() && span.end_ns - span.start_ns < kLiveSpanNs; ++start, ++span.steps)
    span.start_ns = std::min(span.start_ns, events[*start].time_ns);
  return span;
}

std::vector<Gap> gaps_within(std::vector<Gap> gaps, const LiveSpan& span) {
  for (Gap& gap : gaps) {
    const std::uint64_t end_ns = std::clamp(gap.start_ns + gap.length_ns, span.start_ns, span.end_ns);
    gap.start_ns = std::clamp(gap.start_ns, span.start_ns, span.end_ns);
    gap.length_ns = end_ns - gap.start_ns;
  }
  std::erase_if(gaps, [](const Gap& gap) { return gap.length_ns == 0; });
  return gaps;
}

}  // namespace

LiveFigures live_figures_of(Profile recent) {
  LiveFigures figures{std::move(recent)};
  Profile& profile = figures.profile;
  for (std::uint32_t gpu = 0; gpu < profile.gpus.size(); ++gpu) {
    const Step timeline = timeline_of_survey(profile, gpu);
    const std::vector<std::size_t> work = work_in_gpu_order(timeline);
    if (work.empty()) continue;
    const std::uint64_t end_ns = std::ranges::max(timeline.calls, {}, &StepCall::end_ns).end_ns;
    figures.latest_end_ns = std::max(figures.latest_end_ns, end_ns);
    const LiveSpan last_second{end_ns - std::min(kLiveSpanNs, end_ns - timeline.calls[work.front()].start_ns), end_ns};
    const LiveSpan span = latest_steps_on(profile, gpu).value_or(last_second);

    std::erase_if(profile.launches, [&](const Launch& launch) {
      const Timing timing = launch.timing.value_or(Timing{});
      return launch.gpu == gpu && (timing.end_ns <= span.start_ns || timing.start_ns >= span.end_ns);
    });
    LiveFigures::OfGpu& own = figures.gpus.emplace_back(LiveFigures::OfGpu{
        gpu, span.end_ns - span.start_ns,
        static_cast<std::uint64_t>(std::ranges::count(profile.launches, gpu, &Launch::gpu)), span.steps});
    if (const std::optional<GpuUsage>& usage = profile.gpus[gpu].usage; usage && usage->misses_work) continue;
    own.idle = add_up_by_cause_and_line(profile, gaps_within(gaps_of(profile, timeline), span));
    double idle_ns = 0;
    for (const IdleTime& idle : own.idle) idle_ns += idle.time_ns;
    own.busy_share = 1 - idle_ns / std::max(static_cast<double>(own.span_ns), 1.0);
  }
  std::ranges::stable_sort(figures.gpus, {},
                           [](const LiveFigures::OfGpu& each) { return each.busy_share.value_or(1); });
  return figures;
}

}  // namespace warpscope
