#pragma once

#include "engine/advise/call_log.h"

// Which stretch of a log stands for the program's step.
namespace warpscope {

// `places` are those of the loop's events in the log.
record::StepFound typical_step(const CallLog& log, const Loop& loop, std::span<const std::size_t> places);

// For a program that was not followed through a loop: its typical marked region, or else a typical step of its longest
// loop, or else all its work.
record::StepFound step_of_whole_log(const CallLog& log, bool is_in_region, const std::optional<Loop>& longest,
                                    std::span<const std::size_t> places);

}  // namespace warpscope
