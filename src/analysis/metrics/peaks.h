#pragma once

#include "model/launch.h"

namespace warpscope {

// A GPU's peaks, from its attributes, so that they are known without counters too. 0 for a GPU that is not known.

// Dense operations with 16-bit inputs, for each SM in each cycle.
double tensor_flops_per_cycle(const DeviceInfo& gpu);
// The same for the whole GPU in a second, at its highest clock.
double tensor_peak(const DeviceInfo& gpu);
double dram_peak(const DeviceInfo& gpu);
// Bytes in a second between the GPU and pinned memory.
double bus_rate(const DeviceInfo& gpu);

}  // namespace warpscope
