#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How what a rerun leaves in memory compares with what the captured launch left.
namespace warpscope {

enum class ElementType : std::uint8_t { kF16, kBf16, kF32, kF64 };

constexpr std::array<std::string_view, 4> kElementTypeNames = {"f16", "bf16", "f32", "f64"};

constexpr std::size_t bytes_of(ElementType type) {
  return type == ElementType::kF64 ? 8 : type == ElementType::kF32 ? 4 : 2;
}

// The element whose bits are the lowest of these.
double value_of_element(std::uint64_t bits, ElementType type);

// An element may be off by this share of its own size, or of the mean size of those that differ if that is larger. A
// sum that nearly cancels would otherwise never pass.
struct Tolerance {
  ElementType type = ElementType::kF32;
  double share = 0;
};

enum class Agreement : std::uint8_t {
  kExact,
  kWithinTolerance,
  kVaries,  // The captured kernel itself gives other results from run to run.
  kDiffers,
};

struct OutputDifference {
  std::uint64_t address = 0;
  std::string variable;                    // Set if it lies in one of the module's.
  std::optional<std::uint32_t> parameter;  // The nearest that points at or below it in its allocation, from 0.
  std::uint64_t offset = 0;                // In bytes, from either of those.
  std::uint64_t captured_bits = 0;
  std::uint64_t found_bits = 0;
};

struct OutputCheck {
  Agreement agreement = Agreement::kExact;
  std::optional<Tolerance> tolerance;  // Without one, elements are 32-bit words.
  std::uint64_t differences = 0;       // Beyond the tolerance.
  double largest_share = 0;            // By which an element within it is off.
  std::optional<OutputDifference> first;
  bool is_of_swapped_kernel = false;

  // Variation is no fault of the captured kernel, but it proves nothing of another.
  [[nodiscard]] bool passes() const {
    return agreement != Agreement::kDiffers && !(agreement == Agreement::kVaries && is_of_swapped_kernel);
  }
};

}  // namespace warpscope
