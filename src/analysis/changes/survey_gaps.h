#pragma once

#include "analysis/changes/step_time.h"

namespace warpscope {

// The times at which one GPU of a survey stood idle, in order, with what the host was doing. Those during the
// collector's own pauses are left out. Nothing if the report lacks some of the work, which would pass for idle time.
std::optional<std::vector<StepTime::Gap>> gaps_in_survey(const Profile& profile, std::uint32_t gpu);

}  // namespace warpscope
