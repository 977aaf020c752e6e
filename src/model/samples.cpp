#include "model/samples.h"

#include <algorithm>
#include <cmath>

namespace warpscope {

std::vector<TimedValue> thinned(const std::vector<TimedValue>& track, std::size_t most) {
  if (track.size() <= most) return track;
  const std::uint64_t first_ns = track.front().time_ns;
  const std::uint64_t last_ns = std::max(track.back().time_ns, first_ns + 1);
  const std::uint64_t step_ns = divide_up(last_ns - first_ns, most - 1);
  std::vector<TimedValue> means;
  std::size_t at = 0;
  for (std::uint64_t start_ns = first_ns; start_ns < last_ns && means.size() < most; start_ns += step_ns) {
    const std::uint64_t end_ns = std::min(start_ns + step_ns, last_ns);
    double sum = 0;
    std::uint64_t known_ns = 0;
    for (; at + 1 < track.size() && track[at].time_ns < end_ns; ++at) {
      const std::uint64_t from_ns = std::max(track[at].time_ns, start_ns);
      const std::uint64_t to_ns = std::min(track[at + 1].time_ns, end_ns);
      if (to_ns > from_ns && !std::isnan(track[at].value)) {
        sum += track[at].value * static_cast<double>(to_ns - from_ns);
        known_ns += to_ns - from_ns;
      }
      if (track[at + 1].time_ns > end_ns) break;
    }
    means.push_back({start_ns, 2 * known_ns >= end_ns - start_ns ? sum / static_cast<double>(known_ns) : NAN});
  }
  means.push_back(track.back());
  return means;
}

}  // namespace warpscope
