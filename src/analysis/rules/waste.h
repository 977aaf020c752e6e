#pragma once

#include <functional>

#include "analysis/rules/facts.h"
#include "analysis/source/source_profile.h"

// What the rules about wasted work share: finding its line.
namespace warpscope {

// The waste at each instruction, in any unit.
using WasteOf = std::function<double(const InstructionProfile&)>;

struct Waste {
  double total = 0;
  double samples = 0;                         // Those blamed on the wasteful instructions.
  const InstructionProfile* worst = nullptr;  // Of the worst line. Null if there is no waste.
  MaybeCulprit culprit;

  [[nodiscard]] std::optional<SourceLine> line() const { return culprit ? culprit->line : std::nullopt; }
};

Waste locate_waste(const SourceProfile& source, const WasteOf& waste_of);

// Nothing if either is missing, or the divisor is 0.
std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor);

// The executions of some instructions, as waste.
Waste executions_of(const SourceProfile& source, const std::function<bool(const Instruction&)>& chosen);
Waste executions_of_opcodes(const SourceProfile& source, std::initializer_list<std::string_view> opcodes);
// Those that run on the special-function pipe.
Waste executions_of_conversions(const SourceProfile& source);

// The multiply-adds of a matrix product on the FMA pipe: most of the arithmetic, on operands that keep coming from
// shared memory.
struct FmaProduct {
  Waste products;
  double uses_per_value = 0;  // Of those that a thread reads from shared memory.
  bool has_16_bit_inputs = false;
};
std::optional<FmaProduct> fma_product_in(const SourceProfile& source);

}  // namespace warpscope
