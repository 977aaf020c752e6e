#pragma once

#include "analysis/compare/diff.h"
#include "analysis/compare/sweep_row.h"

namespace warpscope::view {

// Whether a rerun's outputs match, as sentences.
std::string words_of(const OutputCheck& check);
// "parameter 2 + 4096 bytes", "the variable counts + 8 bytes", or an address.
std::string place_of(const OutputDifference& difference);
// "Time: 1.10 ms -> 142 us (-87.1%, faster)"
std::string time_change_of(const KernelDiff& kernel);

// "TILE=16 block=16x16"
std::string settings_of(const SweepRow& row);
// The time, its change, the outputs and the settings.
std::vector<std::string> cells_of(const SweepRow& row);

}  // namespace warpscope::view
