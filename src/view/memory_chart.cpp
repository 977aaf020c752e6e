#include "view/memory_chart.h"

#include "view/quantity.h"

namespace warpscope::view {

std::map<std::string, std::string> memory_chart_labels(const LaunchView& view) {
  using enum Metric;
  constexpr double kSectorBytes = 32;
  const auto count = [&](Metric metric, const char* things) {
    const std::optional<double> value = view[metric];
    return value ? say_count(*value) + " " + things : "n/a";
  };
  const auto percent = [&](Metric metric) {
    const std::optional<double> value = view[metric];
    return value ? say_percent(*value / 100) : "n/a";
  };
  const auto bytes = [&](Metric metric) {
    const std::optional<double> value = view[metric];
    return value ? say_amount(*value, "B") : "n/a";
  };
  const auto sector_bytes = [&](Metric global_metric, Metric local_metric) {
    const std::optional<double> global = view[global_metric];
    const std::optional<double> local = view[local_metric];
    return global && local ? say_amount(kSectorBytes * (*global + *local), "B") : "n/a";
  };
  return {{"global_loads", count(kGlobalLoadRequests, "req")},
          {"global_stores", count(kGlobalStoreRequests, "req")},
          {"local_loads", count(kLocalLoadRequests, "req")},
          {"local_stores", count(kLocalStoreRequests, "req")},
          {"shared_loads", count(kSharedLoadWavefronts, "wavefronts")},
          {"shared_stores", count(kSharedStoreWavefronts, "wavefronts")},
          {"l1_read", sector_bytes(kGlobalLoadSectors, kLocalLoadSectors)},
          {"l1_write", sector_bytes(kGlobalStoreSectors, kLocalStoreSectors)},
          {"l1_hit", percent(kL1HitRate)},
          {"l1_busy", percent(kL1Throughput)},
          {"l2_read", bytes(kBytesFromL2)},
          {"l2_write", bytes(kBytesToL2)},
          {"l2_hit", percent(kL2HitRate)},
          {"l2_busy", percent(kL2Throughput)},
          {"dram_read", bytes(kDramReadBytes)},
          {"dram_write", bytes(kDramWriteBytes)},
          {"dram_busy", percent(kDramThroughput)}};
}

}  // namespace warpscope::view
