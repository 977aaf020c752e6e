#pragma once

#include "analysis/rules/facts.h"

namespace warpscope::view {

struct Phrases {
  std::string headline;  // For the verdict: "Slowed by bank conflicts".
  std::string message;   // The facts, and what to change.
};

Phrases phrase(const Facts& facts);

}  // namespace warpscope::view
