#pragma once

#include <cmath>

#include "analysis/rules/facts.h"
#include "model/frameworks/framework.h"

namespace warpscope {

// In the order that findings are shown. Within a rank, the larger gain comes first.
enum class Rank : std::uint8_t { kWarning, kCause, kRoof, kSymptom, kMinor, kCaveat };

// An estimate is known to about five points, and is shown no finer.
inline double rounded_gain(double gain) { return std::min(std::round(gain * 20), 19.0) / 20; }

struct Finding {
  Facts facts;
  Rank rank = Rank::kCause;
  std::optional<double> gain;  // The share of the duration that the change could save.
  bool gain_is_local = false;
  std::optional<SourceLine> line;
  std::vector<Unit> wastes;   // The units whose work this shows to be largely waste.
  bool wants_source = false;  // A run with source counters would say more.
  std::string rule;           // These two are filled in from the table of rules and the evidence.
  Author author = Author::kCuda;

  // Where the fault is, if its facts say.
  [[nodiscard]] MaybeCulprit culprit() const {
    return std::visit(
        [](const auto& kind) -> MaybeCulprit {
          if constexpr (requires { kind.culprit; }) return kind.culprit;
          return std::nullopt;
        },
        facts);
  }

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(facts);
  }
};

}  // namespace warpscope
