#pragma once

#include "analysis/metrics/load.h"
#include "analysis/rules/finding.h"
#include "analysis/source/source_profile.h"

// What the rules about wasted work share: finding its line, and estimating what removing it gains.
namespace warpscope {

// The waste at each instruction, in any unit.
using WasteOf = std::function<double(const InstructionProfile&)>;

struct Waste {
  double total = 0;
  double sample_share = 0;                    // Of the samples, those blamed on the wasteful instructions.
  const InstructionProfile* worst = nullptr;  // Of the worst line. Null if there is no waste.
  MaybeCulprit culprit;

  [[nodiscard]] std::optional<SourceLine> line() const { return culprit ? culprit->line : std::nullopt; }
};

Waste locate_waste(const SourceProfile& source, const WasteOf& waste_of);

// Nothing if either is missing, or the divisor is 0.
std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor);

// Fills in the gain from removing a share of some units' work. Time is saved where such a unit is the limit or warps
// wait for it, and never past the next roof.
Finding with_gain(Finding finding, const Load& load, std::vector<Unit> relieved, double removed,
                  double sample_share = 0);

}  // namespace warpscope
