#include "model/outputs.h"

#include <bit>
#include <cmath>

namespace warpscope {
namespace {

double value_of_half(std::uint64_t bits) {
  constexpr int kFractionBits = 10;
  constexpr int kBias = 15;
  constexpr int kSpecialExponent = 31;
  const auto exponent = static_cast<int>(bits >> 10U & 0x1fU);
  const auto fraction = static_cast<double>(bits & 0x3ffU);
  const double size = exponent == kSpecialExponent ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                                                   : std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024,
                                                                exponent - kBias - kFractionBits);
  return (bits & 0x8000U) != 0 ? -size : size;
}

}  // namespace

double value_of_element(std::uint64_t bits, ElementType type) {
  if (type == ElementType::kF16) return value_of_half(bits);
  if (type == ElementType::kF64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(type == ElementType::kBf16 ? bits << 16U : bits));
}

}  // namespace warpscope
