#pragma once

#include "analysis/changes/change.h"
#include "analysis/changes/step_time.h"

// Why the GPU idles, in words.
namespace warpscope::view {

// "garbage collection". The site is that of the gap.
std::string_view cause_of(const Profile& profile, IdleCause cause, CallSiteId site);
// The same, with its line.
std::string cause_and_line_of(const Profile& profile, IdleCause cause, CallSiteId site);
// How many gaps a step has of some idle time: "12", or for a rare stall "1 in 86 steps".
std::string say_gaps(const IdleTime& idle);
// A sentence for each of the largest causes of a survey's gaps.
std::vector<std::string> shares_of_idle_time(const Profile& profile, std::span<const Gap> gaps);

// A sentence on a step's rare stalls, and one on a stall that came only once. Each is empty if there is none.
std::string say_rare_stalls(const StepTime& time);
std::string say_single_stall(const Profile& profile, const StepTime& time);

// The evidence for a change to the host's work, and then what to write.
std::string explain(const HostBound& facts, const Change& change);

}  // namespace warpscope::view
