#pragma once

#include "analysis/timeline/timeline.h"

namespace warpscope {

// Why the GPU had nothing to do.
enum class IdleCause : std::uint8_t {
  kHostWork,   // The host was busy with something other than CUDA.
  kWait,       // The host had waited for the GPU, so nothing was queued.
  kLaunching,  // The host launched as fast as it could, and that was slower than the GPU.
  kQueued,     // The work was queued, and the GPU took this long to go on to it.
  kUnknown     // A survey of format 1 does not say what the host did.
};
constexpr std::size_t kIdleCauses = 5;

// A time in which the GPU had nothing to do, or the part of one that has one cause.
struct Gap {
  IdleCause cause = IdleCause::kQueued;
  CallSiteId site = 0;  // Of the host's work, of the wait, or else of the call that ended the gap.
  std::uint64_t start_ns = 0;
  std::uint64_t length_ns = 0;
};

// The GPU takes about this long to go from one kernel to the next, so shorter gaps are not worth drawing.
constexpr std::uint64_t kShortestDrawnGapNs = 2500;

// In order of time, as they were traced. The gap between two steps comes first, since the first call of a step ends
// it. Time that is no part of the step, such as the collector's own pauses, is left out.
std::vector<Gap> gaps_of(const Profile& profile, const Step& step);

// The gaps of one GPU in a survey.
struct SurveyGaps {
  std::vector<Gap> all;
  // For each of GpuUsage::longest_gaps, its longest part. One that is not on the timeline has no length.
  std::vector<Gap> longest;
};

// Nothing if the report lacks some of the work, which would pass for idle time.
std::optional<SurveyGaps> gaps_in_survey(const Profile& profile, std::uint32_t gpu);

// The idle time that has one cause at one line.
struct IdleTime {
  IdleCause cause = IdleCause::kQueued;
  CallSiteId site = 0;  // Of its longest gap.
  double time_ns = 0;
  std::size_t gaps = 0;
  double once_in_steps = 0;  // Of a rare stall. 0 for the gaps of the timeline itself.
};

// The longest first.
std::vector<IdleTime> add_up_by_cause_and_line(const Profile& profile, std::span<const Gap> gaps);

}  // namespace warpscope
