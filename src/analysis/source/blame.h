#pragma once

#include <span>

#include "analysis/source/source_profile.h"

namespace warpscope {

// Sets `role`, `waits` and `blamed` on the instructions of one function: scoreboard stalls go to the instructions that
// they wait for, and all other samples stay. Returns the stalls for which no cause was found. After GPA (arXiv
// 2009.04061).
std::uint64_t assign_blame(std::span<InstructionProfile> function, bool known_layout);

}  // namespace warpscope
