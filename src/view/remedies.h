#pragma once

#include "analysis/rules/finding.h"

namespace warpscope::view {

// What to change, in the terms of whoever can act on a kernel of this author. Empty if there is nothing to change.
std::string remedy_for(const Facts& facts, Author author);

}  // namespace warpscope::view
