#include "engine/core/work.h"

#include "base/hash.h"

namespace warpscope {

// Parameters have no types here. A pointer, a seed and the bits of a float are all large numbers, and a size is small.
// Structs are left out, since their padding holds whatever was on the stack.
Variant variant_of(const KernelWork& kernel) {
  constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 29U;
  Variant variant{kernel.function->code_hash};
  for (const KernelFunction::Parameter& parameter : kernel.function->parameters) {
    std::uint64_t value = 0;
    if (parameter.bytes > sizeof value || parameter.offset + parameter.bytes > kernel.arguments.size()) continue;
    // An empty struct, such as a functor, is passed as one byte of padding.
    if (parameter.bytes < sizeof(std::uint32_t)) continue;
    std::memcpy(&value, &kernel.arguments[parameter.offset], parameter.bytes);
    if (value < kLargestSize) variant.scalars = mix_hash(variant.scalars + parameter.offset, value);
  }
  return variant;
}

Duration time_in_program(std::span<const Operation> operations) {
  Duration total{};
  for (const Operation& operation : operations) total += Duration(operation.duration_ns());
  return total;
}

void clear_rows(std::span<Operation> operations, const std::set<LaunchId>& rows) {
  for (Operation& operation : operations) {
    if (operation.row && rows.contains(*operation.row)) operation.row.reset();
  }
}

}  // namespace warpscope
