#include "analysis/totals/stand_ins.h"

#include <cmath>

namespace warpscope {
namespace {

// The best of the launches that were chosen. One with counters comes first, and then the most similar. Null if no
// time fits.
const Launch* closest_to(const Launch& launch, const std::vector<const Launch*>& chosen) {
  const auto fits = [&](const Launch* other) {
    // With no time to compare, only equal arguments show that the work is the same.
    if (!launch.timing || !other->timing) return launch.variant.scalars == other->variant.scalars;
    return !are_far_apart(launch.mean_time_ns(), other->mean_time_ns());
  };
  const auto distance = [&](const Launch* other) {
    return std::tuple(static_cast<bool>(other->not_measured), launch.variant.scalars != other->variant.scalars,
                      launch.site.call_site != other->site.call_site,
                      std::abs(launch.mean_time_ns() - other->mean_time_ns()));
  };
  const Launch* closest = nullptr;
  for (const Launch* other : chosen) {
    if (fits(other) && (closest == nullptr || distance(other) < distance(closest))) closest = other;
  }
  return closest;
}

}  // namespace

void assign_stand_ins(Profile& profile) {
  if (!is_measured_by_kind(profile)) return;
  // Sites with equal operator shapes share a number.
  std::map<std::vector<std::vector<std::int64_t>>, std::size_t> numbers;
  std::vector<std::size_t> shapes_of_site;
  shapes_of_site.reserve(profile.call_sites.size());
  for (const CallSite& site : profile.call_sites)
    shapes_of_site.push_back(numbers.try_emplace(site.shapes, numbers.size()).first->second);
  const auto key_of = [&](const Launch& launch) {
    return std::tuple(launch.gpu, launch.kernel, launch.variant.code, launch.shape.grid, launch.shape.block,
                      launch.shape.dynamic_shared_bytes, shapes_of_site[launch.site.call_site]);
  };

  std::map<decltype(key_of(Launch{})), std::vector<const Launch*>> chosen;
  for (const Launch& launch : profile.launches) {
    if (!launch.is_passed_over()) chosen[key_of(launch)].push_back(&launch);
  }
  for (Launch& launch : profile.launches) {
    if (!launch.is_passed_over()) continue;
    const auto alike = chosen.find(key_of(launch));
    if (alike == chosen.end()) continue;
    const Launch* closest = closest_to(launch, alike->second);
    if (closest != nullptr && !closest->not_measured) {
      launch.stand_in = closest->id;
      launch.not_measured = because(ReasonCode::kHasStandIn);
    } else if (closest != nullptr) {
      launch.not_measured = closest->not_measured;
    } else if (std::ranges::all_of(alike->second,
                                   [](const Launch* other) { return static_cast<bool>(other->not_measured); })) {
      launch.not_measured = alike->second.front()->not_measured;
    }
  }
}

bool is_measured_by_kind(const Profile& profile) {
  return std::ranges::any_of(profile.launches, &Launch::is_passed_over);
}

}  // namespace warpscope
