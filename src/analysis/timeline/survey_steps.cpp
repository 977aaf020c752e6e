#include "analysis/timeline/survey_steps.h"

#include <utility>

#include "base/hash.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

constexpr std::size_t kFewestRounds = 3;

// A round, and the places in the sequence at which it and the next one begin.
struct PlacedRound {
  SurveySteps::Round round;
  std::size_t first = 0;
  std::size_t next = 0;
};

// The search goes back from the end of what it is given, and stops at a slow step. So it is given several ends.
std::optional<Loop> main_loop_of(std::span<const Event> events) {
  constexpr std::size_t kEnds = 8;
  std::optional<Loop> best;
  for (std::size_t end = kEnds; end > 0; --end) {
    std::optional<Loop> loop = find_loop(events.first(events.size() * end / kEnds), kFewestRounds, false);
    if (!loop || (best && loop->is_epoch_of(*best))) continue;
    if (!best || loop->held_ns > best->held_ns || best->is_epoch_of(*loop)) best = std::move(loop);
  }
  return best;
}

std::vector<std::size_t> starts_of_rounds(std::span<const Event> events, const Loop& loop) {
  std::vector<std::size_t> starts;
  std::size_t launches_in_run = 0;
  for (std::size_t at = 0; at < events.size(); ++at) {
    if (events[at].token != loop.anchor) {
      launches_in_run = 0;
    } else if (events[at].can_begin_step) {
      if ((loop.every > 0 ? launches_in_run % loop.every : launches_in_run) == 0) starts.push_back(at);
      ++launches_in_run;
    }
  }
  return starts;
}

std::vector<PlacedRound> rounds_of(const Profile& profile, std::uint32_t gpu, std::span<const Event> events,
                                   const Loop& loop) {
  std::vector<TimelineEvent> pauses;
  for (const Gpu& each : profile.gpus) {
    if (each.process != profile.gpus[gpu].process) continue;
    std::ranges::copy_if(each.events, std::back_inserter(pauses),
                         [](const TimelineEvent& event) { return event.kind == EventKind::kOwnPause; });
  }
  const std::vector<std::size_t> starts = starts_of_rounds(events, loop);
  std::vector<PlacedRound> rounds;
  for (std::size_t number = 1; number < starts.size(); ++number) {
    const std::uint64_t start_ns = events[starts[number - 1]].time_ns;
    const std::uint64_t end_ns = events[starts[number]].time_ns;
    const auto falls_within = [&](const TimelineEvent& pause) {
      return pause.start_ns < end_ns && start_ns < pause.end_ns;
    };
    if (end_ns > start_ns && std::ranges::none_of(pauses, falls_within))
      rounds.push_back({{number, start_ns, end_ns - start_ns}, starts[number - 1], starts[number]});
  }
  return rounds;
}

// By the cause of idle time, or none for kernels, and by line. Only their causes, sites and times are set.
using RoundParts = std::map<std::pair<std::optional<IdleCause>, CallSite::HostWorkKey>, SurveySteps::Slow>;

RoundParts parts_of_round(const Profile& profile, const LaunchSequence& sequence, std::span<const Gap> gaps,
                          const PlacedRound& placed) {
  RoundParts parts;
  const auto add = [&](std::optional<IdleCause> cause, CallSiteId site, std::uint64_t time_ns) {
    parts.try_emplace({cause, profile.call_sites[site].host_work_key()}, SurveySteps::Slow{placed.round, cause, site})
        .first->second.more_ns += static_cast<double>(time_ns);
  };
  for (std::size_t at = placed.first; at < placed.next; ++at)
    add(std::nullopt, sequence.launches[at]->site.call_site, sequence.launches[at]->gpu_time_ns());
  for (const Gap& gap : gaps) {
    if (gap.start_ns >= placed.round.start_ns && gap.start_ns < placed.round.start_ns + placed.round.length_ns)
      add(gap.cause, gap.site, gap.length_ns);
  }
  return parts;
}

SurveySteps::Slow largest_difference(RoundParts slow, const RoundParts& usual) {
  for (auto& [key, part] : slow) part.more_ns -= usual.contains(key) ? usual.at(key).more_ns : 0;
  return std::ranges::max_element(slow, {}, [](const auto& entry) { return entry.second.more_ns; })->second;
}

}  // namespace

LaunchSequence::LaunchSequence(const Profile& profile, std::uint32_t gpu) {
  std::vector<std::uint64_t> stacks;
  std::vector<bool> is_in_optimizer;
  for (const CallSite& site : profile.call_sites) {
    is_in_optimizer.push_back(phase_of(site) == Phase::kOptimizer);
    std::uint64_t& stack = stacks.emplace_back();
    for (const Frame& frame : site.frames) stack = mix_hash(stack + hash_of(frame.function), frame.line);
  }
  std::uint64_t last_call_ns = 0;
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing || !is_on_timeline(launch)) continue;
    const std::uint64_t stack = stacks[launch.site.call_site];
    const std::uint64_t kernel = mix_hash(0, launch.kernel + 1);
    // The nodes of a graph are one call.
    const bool is_same_call = std::exchange(last_call_ns, launch.site.called_ns) == launch.site.called_ns &&
                              launch.site.origin == Origin::kGraph;
    launches.push_back(&launch);
    events.push_back({stack != 0 ? stack : kernel, kernel, 0, launch.timing->start_ns, !is_same_call, stack != 0,
                      is_in_optimizer[launch.site.call_site]});
  }
}

std::optional<SurveySteps> steps_in_survey(const Profile& profile, std::uint32_t gpu, std::span<const Gap> gaps) {
  constexpr double kSlowTimesMedian = 1.5;
  constexpr std::size_t kMostExplained = 5;
  const LaunchSequence sequence(profile, gpu);
  const std::optional<Loop> loop = main_loop_of(sequence.events);
  if (!loop) return std::nullopt;
  std::vector<PlacedRound> rounds = rounds_of(profile, gpu, sequence.events, *loop);
  SurveySteps steps;
  std::size_t launches_in_similar = 0;
  std::uint64_t all_ns = 0;
  for (const PlacedRound& each : rounds) {
    const std::size_t launches = each.next - each.first;
    launches_in_similar += launches <= 2 * loop->length && loop->length <= 2 * launches ? launches : 0;
    all_ns += each.round.length_ns;
    steps.rounds.push_back(each.round);
  }
  if (rounds.size() < kFewestRounds || 2 * launches_in_similar < sequence.launches.size()) return std::nullopt;

  std::ranges::stable_sort(rounds, std::greater{}, [](const PlacedRound& each) { return each.round.length_ns; });
  const PlacedRound& median = rounds[rounds.size() / 2];
  const RoundParts usual = parts_of_round(profile, sequence, gaps, median);
  steps.first_site = sequence.launches[median.first]->site.call_site;
  steps.mean_ns = ratio(all_ns, rounds.size());
  steps.median_ns = median.round.length_ns;
  for (const PlacedRound& each : rounds) {
    if (ratio(each.round.length_ns, steps.median_ns) < kSlowTimesMedian) break;
    steps.slow_excess_share += ratio(each.round.length_ns - steps.median_ns, all_ns);
    if (++steps.slow_count <= kMostExplained)
      steps.slowest.push_back(largest_difference(parts_of_round(profile, sequence, gaps, each), usual));
  }
  return steps;
}

}  // namespace warpscope
