#pragma once

#include "analysis/rules/finding.h"

namespace warpscope::view {

struct Phrases {
  std::string headline;  // For the verdict: "Slowed by bank conflicts".
  std::string message;   // The facts, and what to change.
};

Phrases phrase(const Facts& facts, Author author);
inline Phrases phrase(const Finding& finding) { return phrase(finding.facts, finding.author); }

}  // namespace warpscope::view
