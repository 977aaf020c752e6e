#pragma once

#include <ostream>

#include "model/profile.h"

namespace warpscope::render {

// "kernel;file:line;stall samples" on each line, for flame graphs.
void write_folded(std::ostream& out, const Profile& profile);

}  // namespace warpscope::render
