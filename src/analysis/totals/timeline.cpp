#include "analysis/totals/timeline.h"

#include <algorithm>
#include <functional>

namespace warpscope {

std::uint64_t origin_ns(const Profile& profile) {
  std::uint64_t origin = UINT64_MAX;
  for (const Launch& launch : profile.launches) {
    if (launch.timing) origin = std::min(origin, launch.timing->start_ns);
  }
  for (const Gpu& gpu : profile.gpus) {
    for (const TimelineEvent& event : gpu.events) origin = std::min(origin, event.start_ns);
  }
  return origin;
}

}  // namespace warpscope
