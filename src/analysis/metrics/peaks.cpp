#include "analysis/metrics/peaks.h"

namespace warpscope {

double tensor_flops_per_cycle(const DeviceInfo& gpu) {
  const std::int64_t major = gpu.attribute("compute_capability_major");
  if (major == 8 && gpu.attribute("compute_capability_minor") == 0) return 2048;
  if (major == 9) return 4096;
  return major == 10 ? 8192 : 1024;
}

double tensor_peak(const DeviceInfo& gpu) {
  return tensor_flops_per_cycle(gpu) * static_cast<double>(gpu.attribute("multiprocessor_count")) * 1000 *
         static_cast<double>(gpu.attribute("clock_rate"));
}

double dram_peak(const DeviceInfo& gpu) {
  return 2 * 1000 * static_cast<double>(gpu.attribute("memory_clock_rate")) *
         static_cast<double>(gpu.attribute("global_memory_bus_width")) / 8;
}

// Hopper and later have PCIe 5, and the GPUs before them PCIe 4 at best.
double bus_rate(const DeviceInfo& gpu) { return gpu.attribute("compute_capability_major") >= 9 ? 50e9 : 24e9; }

}  // namespace warpscope
