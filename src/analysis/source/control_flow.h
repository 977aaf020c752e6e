#pragma once

#include "analysis/source/source_profile.h"

namespace warpscope {

// For each instruction of a function, the places of those that can run just before it.
using Predecessors = std::vector<std::vector<std::size_t>>;

Predecessors predecessors_in(std::span<const InstructionProfile> function);

// Sets `role`, if some warps of the function only start bulk copies while others only multiply.
void assign_roles(std::span<InstructionProfile> function, const Predecessors& before);

}  // namespace warpscope
