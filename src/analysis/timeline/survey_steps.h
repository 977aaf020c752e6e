#pragma once

#include "analysis/timeline/gaps.h"
#include "model/loop_finder.h"

namespace warpscope {

// The launches of one GPU that are on a survey's timeline, in the host's order.
struct LaunchSequence {
  LaunchSequence(const Profile& profile, std::uint32_t gpu);

  std::vector<const Launch*> launches;
  std::vector<Event> events;  // One for each.
};

// Every round of the loop that a GPU spends most of a survey in, as it was recorded.
struct SurveySteps {
  struct Round {
    std::size_t number = 0;  // From 1. A round in which the collector paused the program is left out.
    std::uint64_t start_ns = 0;
    std::uint64_t length_ns = 0;
  };
  // A round that is far slower than the median one, with the largest part of the difference.
  struct Slow {
    Round round;
    std::optional<IdleCause> idle_cause;  // Nothing if that part is the time of a line's kernels.
    CallSiteId site = 0;
    double more_ns = 0;
  };

  CallSiteId first_site = 0;  // Of the launch that begins each.
  std::vector<Round> rounds;
  double mean_ns = 0;
  std::uint64_t median_ns = 0;
  std::size_t slow_count = 0;
  double slow_excess_share = 0;  // Of all rounds' time: what the slow ones take beyond the median.
  std::vector<Slow> slowest;     // A few, the slowest first.
};

// `gaps` are those of that GPU. Nothing unless similar rounds make up most of its launches.
std::optional<SurveySteps> steps_in_survey(const Profile& profile, std::uint32_t gpu, std::span<const Gap> gaps);

}  // namespace warpscope
