#pragma once

#include "analysis/rules/finding.h"

namespace warpscope {

std::vector<Rule> all_rules();

struct Advice {
  std::string verdict;
  std::vector<Finding> findings;  // Best first.
};

// `deeper_command` would collect source counters for this launch.
Advice advise(const Evidence& evidence, const std::string& deeper_command);

}  // namespace warpscope
