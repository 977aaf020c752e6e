#pragma once

#include "analysis/timeline/survey_steps.h"

namespace warpscope::view {

// How many steps there are, how long they take, and what the slow ones add.
std::string summary_of(const Profile& profile, const SurveySteps& steps);
// "140 ms more idle time: the host's own work, before train.py:40 main"
std::string difference_of(const Profile& profile, const SurveySteps::Slow& slow);
// The summary, and a sentence on each of the slowest two.
std::vector<std::string> sentences_on(const Profile& profile, const SurveySteps& steps);

}  // namespace warpscope::view
