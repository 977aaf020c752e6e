#pragma once

#include <ostream>

#include "analysis/memory/memory_answer.h"

namespace warpscope::render {

// One screen, unless it `lists_all`.
void print_memory(std::ostream& out, const Profile& profile, const MemoryAnswer& answer, bool lists_all);

}  // namespace warpscope::render
