#include "model/rated_speeds.h"

#include <algorithm>

namespace warpscope {
namespace {
struct Product {
  std::int64_t compute_capability;
  std::string_view word_in_name;  // Empty for every other product of that compute capability.
  RatedSpeeds speeds;
};

// The first row that fits counts. Some products have the tensor cores of their chip slowed, for FP32 sums or for all.
constexpr Product kProducts[] = {{75, "GeForce", {128, 512}}, {75, "", {128, 1024}},        {80, "", {128, 2048}},
                                 {86, "GeForce", {256, 512}}, {86, "A10G", {256, 512}},     {86, "", {256, 1024}},
                                 {89, "GeForce", {256, 512}}, {89, "L40", {256, 512}},      {89, "", {256, 1024}},
                                 {90, "H20", {256, 960}},     {90, "", {256, 4096}},        {100, "", {256, 8192}},
                                 {103, "", {256, 8192}},      {120, "GeForce", {256, 512}}, {120, "", {256, 1024}}};

// "NVIDIA H20-3e" has the word "H20", and "NVIDIA H200" does not.
bool has_word(std::string name, std::string_view word) {
  std::ranges::replace(name, '-', ' ');
  return (" " + name + " ").find(" " + std::string(word) + " ") != std::string::npos;
}
}  // namespace

std::optional<RatedSpeeds> rated_speeds_of(const DeviceInfo& gpu) {
  const std::int64_t capability =
      10 * gpu.attribute("compute_capability_major") + gpu.attribute("compute_capability_minor");
  const auto* const found = std::ranges::find_if(kProducts, [&](const Product& product) {
    return product.compute_capability == capability &&
           (product.word_in_name.empty() || has_word(gpu.name, product.word_in_name));
  });
  return found != std::end(kProducts) ? std::optional(found->speeds) : std::nullopt;
}

}  // namespace warpscope
