#include "analysis/rules/waste.h"

#include <algorithm>

#include "analysis/source/sass.h"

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
    waste.samples += static_cast<double>(each.blamed);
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

Waste executions_of(const SourceProfile& source, const std::function<bool(const Instruction&)>& chosen) {
  return locate_waste(source, [&](const InstructionProfile& each) {
    return chosen(each.code) ? static_cast<double>(each.counts.executed) : 0;
  });
}

Waste executions_of_opcodes(const SourceProfile& source, std::initializer_list<std::string_view> opcodes) {
  return executions_of(source, [&](const Instruction& code) { return sass::is_one_of(code, opcodes); });
}

Waste executions_of_conversions(const SourceProfile& source) {
  return executions_of_opcodes(source, {"F2F", "F2I", "I2F", "FRND"});
}

std::optional<FmaProduct> fma_product_in(const SourceProfile& source) {
  constexpr double kLeastShare = 0.25;
  constexpr double kMostUsesPerValue = 16;
  FmaProduct found{executions_of_opcodes(source, {"FFMA", "FFMA2", "HFMA2", "DFMA"})};
  double values = 0;
  double halves = 0;
  for (const InstructionProfile& each : source.instructions) {
    if (sass::opcode(each.code) != "LDS") continue;
    const unsigned width = sass::width_of(each.code);
    values += static_cast<double>(each.counts.executed * std::max(width / 4, 1U));
    halves += width == 2 ? static_cast<double>(each.counts.executed) : 0;
  }
  const double products = found.products.total;
  if (products < kLeastShare * static_cast<double>(source.sum.counts.executed) ||
      products >= kMostUsesPerValue * values)
    return std::nullopt;
  found.uses_per_value = products / values;
  found.has_16_bit_inputs = halves > values / 2 || executions_of_opcodes(source, {"HFMA2"}).total > products / 2;
  return found;
}

}  // namespace warpscope
