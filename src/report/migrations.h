#pragma once

#include "model/profile.h"

namespace warpscope::report {

// Brings what was read from a report of an earlier format up to date, one version at a time. The file is not changed.
void migrate(Profile& profile, std::int64_t from_version);

}  // namespace warpscope::report
