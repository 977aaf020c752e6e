#pragma once

#include "model/profile.h"

namespace warpscope {

// A row that stands for many launches has no place of its own in time.
inline bool is_on_timeline(const Launch& launch) { return launch.timing && !launch.total_ns; }

// The earliest time of anything in the report.
std::uint64_t origin_ns(const Profile& profile);

}  // namespace warpscope
