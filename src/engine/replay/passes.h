#pragma once

#include "engine/core/mode_environment.h"
#include "engine/replay/slice.h"

// The passes over a slice other than those for counters. Each spools its own results and throws Error if it has none.
namespace warpscope {

// Times the launches a few more times, so that a comparison knows their spread.
void repeat_for_spread(const ModeEnvironment& env, const Slice& slice);
// The times of the slice's last operation, a kernel, in several runs, from the shortest to the longest. It spools
// nothing.
std::vector<std::uint64_t> time_last_launch(const ModeEnvironment& env, const Slice& slice);

void sample_on_timer(const ModeEnvironment& env, const Slice& slice, const std::string& chip);
void count_instructions(const ModeEnvironment& env, const Slice& slice, const std::string& chip);

}  // namespace warpscope
