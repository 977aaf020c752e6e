#pragma once

#include "analysis/compare/diff.h"
#include "model/outputs.h"

namespace warpscope::view {

// Whether a rerun's outputs match, as sentences.
std::string words_of(const OutputCheck& check);
// "parameter 2 + 4096 bytes", "the variable counts + 8 bytes", or an address.
std::string place_of(const OutputDifference& difference);
// "Time: 1.10 ms -> 142 us (-87.1%, faster)"
std::string time_change_of(const KernelDiff& kernel);

}  // namespace warpscope::view
