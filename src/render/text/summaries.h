#pragma once

#include <ostream>

#include "analysis/step/groups.h"

// Text about a whole run.
namespace warpscope::render {

// Kernels by share of GPU time, with the verdict on each.
void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups);
void print_survey(std::ostream& out, const Profile& profile, const std::vector<Group>& groups, bool by_nvtx);
void print_samples(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups);

// A survey's columns. Each may be spelled in several ways, by chip.
struct SurveyColumn {
  std::string head;
  std::vector<std::string> metrics;
};
std::vector<SurveyColumn> survey_columns();
std::optional<Total> survey_total(const Profile& profile, const Group& group, const SurveyColumn& column);

}  // namespace warpscope::render
