#include "analysis/rules/waste.h"

#include <algorithm>

#include "analysis/rules/rule.h"

namespace warpscope {

Waste locate_waste(const SourceProfile& source, const WasteOf& waste_of) {
  struct AtLine {
    double amount = 0;
    double worst_amount = 0;
    const InstructionProfile* worst = nullptr;
  };
  Waste waste;
  std::map<std::optional<SourceLine>, AtLine> lines;
  for (const InstructionProfile& each : source.instructions) {
    const double amount = waste_of(each);
    if (amount <= 0) continue;
    waste.total += amount;
    waste.sample_share += source.share(each.blamed);
    AtLine& at = lines[each.line];
    at.amount += amount;
    if (amount > at.worst_amount) at = {at.amount, amount, &each};
  }
  if (lines.empty()) return waste;

  const auto worst = std::ranges::max_element(lines, {}, [](const auto& entry) { return entry.second.amount; });
  waste.worst = worst->second.worst;
  constexpr double kLargePart = 0.2;
  Culprit& culprit = waste.culprit.emplace(Culprit{worst->first, waste.worst->code.offset});
  for (const auto& [line, at] : lines) {
    if (line && line != culprit.line && at.amount >= kLargePart * waste.total) culprit.other_lines.push_back(*line);
  }
  return waste;
}

std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor) {
  if (!dividend || !divisor || *divisor == 0) return std::nullopt;
  return *dividend / *divisor;
}

Finding with_gain(Finding finding, const Load& load, std::vector<Unit> relieved, double removed, double sample_share) {
  double exposure = sample_share;
  const bool limited_elsewhere = load[load.busiest()] >= kBusy && std::ranges::count(relieved, load.busiest()) == 0;
  for (const Unit unit : relieved) exposure = std::max(exposure, limited_elsewhere ? 0 : load[unit]);
  finding.gain = std::clamp(removed * exposure, 0.0, load.headroom(relieved, removed));
  finding.gain_is_local = !load.complete();
  constexpr double kLargelyWaste = 0.2;
  if (removed >= kLargelyWaste) finding.wastes = std::move(relieved);
  return finding;
}

}  // namespace warpscope
