#pragma once

#include "model/profile.h"

namespace warpscope {

// A GPU's peaks, from its attributes and from what `calibrate` has measured, so that they are known without counters
// too. 0 for a GPU that is not known.

// Dense operations with 16-bit inputs, for each SM in each cycle.
double tensor_flops_per_cycle(const Gpu& gpu);
// The same for the whole GPU in a second, at its highest clock.
double tensor_peak(const Gpu& gpu);
double fp32_peak(const DeviceInfo& gpu);
double dram_peak(const DeviceInfo& gpu);
// Bytes in a second between the GPU and pinned memory.
double bus_rate(const Gpu& gpu);

}  // namespace warpscope
