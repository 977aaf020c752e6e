#include "analysis/rules/rule.h"

#include <cmath>

namespace warpscope {

Evidence::Evidence(const LaunchView& view, const SourceProfile* source_profile)
    : launch(view.launch),
      is_kernel(view.is_kernel() && !launch.has(Remarks::kIncludesChildren)),
      from_cold_cache(view.profile.settings.evict_cache || launch.has(Remarks::kColdCache)),
      occupancy(is_kernel ? view.occupancy : std::nullopt),
      load(view),
      dram(dram_bandwidth(view)),
      counted_stalls(counted_stall_shares(view)),
      impossible_values(view.impossible_values()),
      source(source_profile) {
  for (std::size_t index = 0; index < launch.values.size(); ++index) {
    if (std::isnan(launch.values[index])) metrics_without_value.push_back(view.profile.metrics()[index].name);
  }
}

}  // namespace warpscope
