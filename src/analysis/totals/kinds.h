#pragma once

#include "model/profile.h"

namespace warpscope {

// A kind of launch is a kernel's code, its shape, and the size of its work. The size shows in its scalar arguments, or,
// for a library that hides them in a struct, in times that fall into separate clusters.
//
// Takes launches of one code and shape, and gives those of each kind.
std::vector<std::vector<const Launch*>> split_into_kinds(const std::vector<const Launch*>& launches);

}  // namespace warpscope
