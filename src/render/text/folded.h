#pragma once

#include <ostream>

#include "analysis/totals/groups.h"

namespace warpscope::render {

// For flame graphs: "kernel;file:line;stall samples" on each line, or with launches grouped by their callers,
// "outer;inner;kernel nanoseconds".
void write_folded(std::ostream& out, const Profile& profile, GroupBy by);

}  // namespace warpscope::render
