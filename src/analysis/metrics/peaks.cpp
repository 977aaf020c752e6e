#include "analysis/metrics/peaks.h"

#include "model/rated_speeds.h"

namespace warpscope {

namespace {
// Summed over all SMs, at the highest clock.
double cycles_per_second(const DeviceInfo& gpu) {
  return 1000 * static_cast<double>(gpu.attribute("multiprocessor_count") * gpu.attribute("clock_rate"));
}

std::optional<double> calibrated(const Gpu& gpu, const std::string& ceiling) {
  const auto found = gpu.ceilings.find(ceiling);
  return found != gpu.ceilings.end() ? std::optional(found->second) : std::nullopt;
}
}  // namespace

// A GPU lowers its clock under load, so a measured rate somewhat below the table's confirms the table. One that is half
// of it, or above it, shows a product that the table does not know.
double tensor_flops_per_cycle(const Gpu& gpu) {
  constexpr double kLeastShareByClock = 0.6;
  const double rated = rated_speeds_of(gpu.info).value_or(RatedSpeeds{}).tensor;
  const std::optional<double> ceiling = calibrated(gpu, "Tensor FP16");
  if (!ceiling || cycles_per_second(gpu.info) <= 0) return rated;
  const double measured = *ceiling / cycles_per_second(gpu.info);
  return measured > rated || measured < kLeastShareByClock * rated ? measured : rated;
}

double tensor_peak(const Gpu& gpu) { return tensor_flops_per_cycle(gpu) * cycles_per_second(gpu.info); }

double fp32_peak(const DeviceInfo& gpu) {
  return rated_speeds_of(gpu).value_or(RatedSpeeds{}).fp32 * cycles_per_second(gpu);
}

double dram_peak(const DeviceInfo& gpu) {
  return 2 * 1000 * static_cast<double>(gpu.attribute("memory_clock_rate")) *
         static_cast<double>(gpu.attribute("global_memory_bus_width")) / 8;
}

double bus_rate(const Gpu& gpu) {
  // Packet headers and acknowledgements take the rest.
  constexpr double kPayloadShareOfLink = 0.78;
  constexpr double kChipToChipRate = 450e9;
  if (const std::optional<double> measured = calibrated(gpu, "Host to device")) return *measured;
  if (gpu.info.attribute("pageable_memory_access_uses_host_page_tables") != 0) return kChipToChipRate;
  if (const std::int64_t link = gpu.info.attribute(kLinkRateAttribute); link > 0)
    return kPayloadShareOfLink * static_cast<double>(link);
  // Sixteen lanes of the newest PCIe that the generation has: 3 for Turing, 4 until Hopper, and then 5.
  const std::int64_t major = gpu.info.attribute("compute_capability_major");
  if (major >= 9) return 50e9;
  return major >= 8 ? 24e9 : 12e9;
}

}  // namespace warpscope
