#pragma once

#include <optional>

#include "model/launch.h"

namespace warpscope {

// What a GPU is rated at, in FLOP for each SM in each cycle.
struct RatedSpeeds {
  double fp32 = 0;
  double tensor = 0;  // Dense, with 16-bit inputs and FP32 sums, as libraries and frameworks multiply.
};

// Nothing for a compute capability that is not in the table.
std::optional<RatedSpeeds> rated_speeds_of(const DeviceInfo& gpu);

// The attribute with the bytes a second that a GPU's PCIe link signals at. It is absent if the system does not say.
constexpr const char* kLinkRateAttribute = "pcie_link_bytes_per_second";

}  // namespace warpscope
