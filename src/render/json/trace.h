#pragma once

#include <ostream>

#include "model/profile.h"

namespace warpscope::render {

// Chrome's trace format, which Perfetto opens.
void write_trace(std::ostream& out, const Profile& profile);

}  // namespace warpscope::render
