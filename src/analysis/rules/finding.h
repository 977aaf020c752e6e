#pragma once

#include "analysis/rules/facts.h"

namespace warpscope {

// In the order that findings are shown. Within a rank, the larger gain comes first.
enum class Rank : std::uint8_t { kWarning, kCause, kRoof, kSymptom, kMinor, kCaveat };

struct Finding {
  Facts facts;
  Rank rank = Rank::kCause;
  std::optional<double> gain;  // The share of the duration that the change could save.
  bool gain_is_local = false;
  std::optional<SourceLine> line;
  std::vector<Unit> wastes;   // The units whose work this shows to be largely waste.
  bool wants_source = false;  // A run with source counters would say more.
  std::string rule;           // Filled in from the table of rules.

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(facts);
  }
};

}  // namespace warpscope
