#pragma once

#include "analysis/changes/step_advice.h"
#include "analysis/totals/groups.h"

// What `advise` says, in words.
namespace warpscope::view {

// The evidence for a change, and then what to write.
std::string message_of(const Change& change);

// "model.py:41 Head.forward", or that the line is not known.
std::string place_of(const Change& change);
// "saves about 13 ms (21%)"
std::string saving_of(const Change& change, const StepAdvice& advice);

// The step's length and its parts, and its rates against the GPU's roofs: a sentence each.
std::vector<std::string> overview_of(const Profile& profile, const StepAdvice& advice);
std::string words_for_no_change(const Selection& selection);
// The slow kernels that have no change, what the first changes save together, and the least that the step could take.
std::vector<std::string> outlook_of(const Profile& profile, const StepAdvice& advice);
std::string_view words_of(Phase phase);
// What the answer lacks, and how to get it.
std::vector<std::string> shortfalls_of(const Profile& profile, const StepAdvice& advice);
// Why a report's launches have no lines or operators. Empty if they have.
std::string why_no_call_sites(const Profile& profile, GroupBy by);

}  // namespace warpscope::view
