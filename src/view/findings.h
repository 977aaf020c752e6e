#pragma once

#include "analysis/analyzer.h"

// Findings and verdicts in words.
namespace warpscope::view {

struct FindingText {
  std::string rule;
  std::string_view tag;  // "OPT", "INF" or "WRN".
  std::string message;   // Text after a line break is a command.
  std::optional<double> gain;
  bool gain_is_local = false;
  std::optional<SourceLine> line;
};

std::vector<FindingText> findings_of(const Analysis& analysis);
// "Slowed by bank conflicts (zoo.cu:61): ...". Empty if there is nothing to say.
// A sentence on the floor, and one on where the warps spend their time if that is known. None without a floor.
std::vector<std::string> sentences_on(const std::optional<Floor>& floor);
std::string words_of(const Verdict& verdict);
// "the FMA pipe"
std::string_view name_of(Unit unit);

}  // namespace warpscope::view
