#include "model/loop_finder.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/basics.h"

namespace warpscope {
namespace {
using Places = std::vector<std::size_t>;

constexpr std::size_t kStepsLookedAt = 5;

template <class Value>
Value median_of(std::vector<Value> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

// A place that comes several times in a step cuts it into parts of different lengths, which are no steps.
bool are_uneven(const Places& starts, std::size_t usual_length) {
  constexpr std::size_t kMostSteps = 8;
  const std::size_t steps = std::min(kMostSteps, starts.size() - 1);
  std::size_t unusual = 0;
  for (std::size_t end = starts.size() - steps; end < starts.size(); ++end) {
    const std::size_t length = starts[end] - starts[end - 1];
    unusual += 3 * std::max(length, usual_length) > 4 * std::min(length, usual_length) ? 1 : 0;
  }
  return unusual > 0 && 4 * unusual >= steps;
}

// Sets the loop's length and tokens from its last few steps, and returns their usual time.
std::uint64_t note_typical_step(Loop& loop, std::span<const Event> events, const Places& starts) {
  std::vector<std::pair<std::size_t, std::size_t>> lengths;
  std::vector<std::uint64_t> times;
  for (std::size_t end = starts.size() - 1; end > 0 && lengths.size() < kStepsLookedAt; --end) {
    lengths.emplace_back(starts[end] - starts[end - 1], starts[end - 1]);
    times.push_back(events[starts[end]].time_ns -
                    std::min(events[starts[end]].time_ns, events[starts[end - 1]].time_ns));
  }
  const auto [length, first] = median_of(lengths);
  loop.length = length;
  loop.is_uneven = are_uneven(starts, length);
  const std::span<const Event> step = events.subspan(first, length);
  loop.trains =
      std::ranges::any_of(step, &Event::is_in_optimizer) && !std::ranges::all_of(step, &Event::is_in_optimizer);
  loop.has_backward_pass = std::ranges::any_of(step, &Event::is_backward);
  for (const Event& event : step) {
    loop.tokens.insert(event.token);
    loop.kernels.insert(event.kernel);
  }
  return median_of(times);
}

bool has_unknown_sites(const Loop& loop, std::span<const Event> step) {
  std::unordered_set<std::uint64_t> unknown_sites;
  const bool goes_by_stacks = std::ranges::any_of(step, &Event::has_stack);
  for (const Event& event : step) {
    if ((event.has_stack || !goes_by_stacks) && !loop.tokens.contains(event.token)) unknown_sites.insert(event.token);
  }
  return unknown_sites.size() > kMostUnknownSites;
}

// From its start on the GPU to that of the next work.
std::uint64_t time_of(std::span<const Event> events, std::size_t at) {
  return events[at + 1].time_ns - std::min(events[at + 1].time_ns, events[at].time_ns);
}

// Goes back from the last step for as long as the steps are alike. An inner loop is broken by the rest of its outer
// one, which shows as other work or as steps that take far longer.
Loop trace_back(Loop loop, std::span<const Event> events, const Places& starts) {
  constexpr double kLeastInStep = 0.9;
  constexpr double kMostInOtherWork = 0.03;
  constexpr std::uint64_t kLongestTimesUsual = 2;
  const std::uint64_t usual_ns = note_typical_step(loop, events, starts);
  std::size_t first = starts.size() - 1;
  std::uint64_t in_step_ns = 0;
  std::uint64_t other_work_ns = 0;
  for (; first > 0; --first) {
    const std::span<const Event> step = events.subspan(starts[first - 1], starts[first] - starts[first - 1]);
    const std::uint64_t time_ns =
        events[starts[first]].time_ns - std::min(events[starts[first]].time_ns, step.front().time_ns);
    in_step_ns += std::min(time_ns, kLongestTimesUsual * usual_ns);
    for (std::size_t at = starts[first - 1]; at < starts[first]; ++at)
      other_work_ns += events[at].has_stack && !loop.tokens.contains(events[at].token) ? time_of(events, at) : 0;
    // Logging in the latest step must not end a loop that it is a small part of.
    const std::uint64_t whole_ns =
        std::max(loop.held_ns + time_ns, usual_ns * std::min<std::size_t>(starts.size() - 1, kStepsLookedAt));
    if (has_unknown_sites(loop, step) || ratio(in_step_ns, loop.held_ns + time_ns) < kLeastInStep ||
        ratio(other_work_ns, whole_ns) > kMostInOtherWork)
      break;
    loop.held_ns += time_ns;
  }
  loop.starts.assign(starts.begin() + static_cast<std::ptrdiff_t>(first), starts.end());
  for (const Event& event : events.subspan(starts[first], starts.back() - starts[first]))
    loop.tokens.insert(event.token);
  return loop;
}

// The shortest distance at which a member of the latest launches repeats. 1 if there is none.
std::size_t period_of(std::span<const Event> launches, std::uint64_t Event::*member) {
  constexpr std::size_t kLongestPeriod = 256;
  constexpr std::size_t kRepeats = 4;
  const std::span<const Event> recent = launches.last(std::min(launches.size() / 2, kRepeats * kLongestPeriod));
  for (std::size_t period = 1; period <= std::min(kLongestPeriod, launches.size() / kRepeats); ++period) {
    if (std::ranges::equal(recent.subspan(period), recent.first(recent.size() - period), {}, member, member))
      return period;
  }
  return 1;
}

// One line launches everything, so only the kernels tell where a step ends. In a list of similar layers, only their
// arguments do. Two sets of buffers that take turns are no such list.
std::size_t launches_in_step(std::span<const Event> launches) {
  const std::size_t of_kernels = period_of(launches, &Event::kernel);
  const std::size_t of_arguments = period_of(launches, &Event::arguments);
  return of_arguments > 2 * of_kernels && of_arguments % of_kernels == 0 ? of_arguments : of_kernels;
}

std::optional<Loop> loop_of_one_token(std::span<const Event> events) {
  if (events.empty()) return std::nullopt;
  std::size_t run_start = events.size() - 1;
  while (run_start > 0 && events[run_start - 1].token == events.back().token) --run_start;
  Places places;
  std::vector<Event> launches;
  for (std::size_t at = run_start; at < events.size(); ++at) {
    if (!events[at].can_begin_step) continue;
    places.push_back(at);
    launches.push_back(events[at]);
  }
  const Loop loop{events.back().token, launches_in_step(launches)};
  Places starts;
  for (std::size_t launch = 0; launch < places.size(); launch += loop.every) starts.push_back(places[launch]);
  return starts.size() > 1 ? std::optional(trace_back(loop, events, starts)) : std::nullopt;
}

// The places of one loop all recur at the same distance. The one that came first in the program stands for them.
std::vector<std::pair<std::uint64_t, Places>> candidates_in(std::span<const Event> events, std::size_t fewest_steps) {
  constexpr std::size_t kMostCandidates = 32;
  std::unordered_map<std::uint64_t, Places> runs;
  bool run_has_launch = false;
  for (std::size_t at = 0; at < events.size(); ++at) {
    if (at == 0 || events[at - 1].token != events[at].token || events[at].token == kMarkedStart) run_has_launch = false;
    if (events[at].can_begin_step && !std::exchange(run_has_launch, true)) runs[events[at].token].push_back(at);
  }
  if (runs[kMarkedStart].size() > fewest_steps) return {{kMarkedStart, runs[kMarkedStart]}};

  std::vector<std::pair<std::uint64_t, Places>> places;
  for (auto& [token, starts] : runs) {
    if (starts.size() > std::max<std::size_t>(fewest_steps, 2)) places.emplace_back(token, std::move(starts));
  }
  const auto last_start = [](const auto& candidate) { return candidate.second.back(); };
  std::ranges::sort(places, std::greater{}, last_start);

  // The same code may have looped earlier from another line, as in a warm-up. That is another loop.
  struct Latest {
    std::size_t candidate = 0;
    std::size_t last_start = 0;
  };
  std::map<std::pair<std::size_t, std::size_t>, Latest> by_distances;
  std::vector<std::pair<std::uint64_t, Places>> candidates;
  for (auto& place : places) {
    const auto end = place.second.end();
    const std::pair distances(end[-1] - end[-2], end[-2] - end[-3]);
    const auto same = by_distances.find(distances);
    if (same == by_distances.end() || same->second.last_start - end[-1] > 2 * distances.first) {
      by_distances[distances] = {candidates.size(), end[-1]};
      candidates.push_back(std::move(place));
    } else if (auto& best = candidates[same->second.candidate]; place.second.front() < best.second.front()) {
      best = std::move(place);
    }
  }
  if (candidates.size() > kMostCandidates) candidates.resize(kMostCandidates);
  return candidates;
}
}  // namespace

bool Loop::encloses(const Loop& inner) const {
  constexpr double kNearlyAll = 0.9;
  const auto shared =
      std::ranges::count_if(inner.kernels, [&](std::uint64_t kernel) { return kernels.contains(kernel); });
  return inner.length > 0 && length >= 2 * inner.length &&
         ratio(static_cast<std::size_t>(shared), inner.kernels.size()) >= kNearlyAll;
}

bool Loop::is_epoch_of(const Loop& inner) const {
  // A program may update its weights by hand. Rounds that only add up gradients for an optimizer are no steps.
  const bool is_training_step = inner.trains || (inner.has_backward_pass && !trains);
  return is_training_step && encloses(inner) && inner.starts.size() > kFewestStepsInEpoch &&
         ratio(inner.held_ns, period_ns()) >= kLeastOfEpochInSteps;
}

bool Loop::is_same_as(const Loop& other) const {
  return tokens.contains(other.anchor) && other.tokens.contains(anchor) && length < 2 * other.length &&
         other.length < 2 * length;
}

std::optional<Loop> find_loop(std::span<const Event> events, std::size_t fewest_steps, bool must_go_on) {
  // A longer loop that holds hardly more time is the same one, counted from one line of logging to the next.
  constexpr double kClearlyMore = 1.1;
  constexpr std::size_t kMostParts = 4;
  // A longer step leaves out more at both ends of the work.
  constexpr double kAboutAsMuch = 0.6;
  std::vector<Loop> loops;
  for (const auto& [token, starts] : candidates_in(events, fewest_steps))
    loops.push_back(trace_back({token}, events, starts));
  if (std::optional<Loop> loop = loop_of_one_token(events)) loops.push_back(std::move(*loop));
  std::erase_if(loops, [&](const Loop& loop) {
    const bool is_over = events.size() - loop.starts.back() > 2 * loop.length ||
                         has_unknown_sites(loop, events.subspan(loop.starts.back()));
    // The whole step needs time to show.
    const bool may_be_parts = must_go_on && loop.is_uneven && loop.starts.size() <= kMostParts * (fewest_steps + 1);
    return loop.starts.size() <= fewest_steps || (must_go_on && is_over) || may_be_parts;
  });
  std::ranges::stable_sort(loops, {}, &Loop::length);

  std::optional<Loop> best;
  for (Loop& loop : loops) {
    const bool is_whole_step = best && ((best->is_uneven && !loop.is_uneven) || loop.accumulates(*best));
    if (!best || (ratio(loop.held_ns, best->held_ns) > (is_whole_step ? kAboutAsMuch : kClearlyMore) &&
                  !loop.is_epoch_of(*best)))
      best = std::move(loop);
  }
  return best;
}

}  // namespace warpscope
