#include "analysis/totals/candidates.h"

#include "analysis/metrics/launch_view.h"

namespace warpscope {

std::vector<Candidate> candidates_of(const Profile& profile) {
  std::vector<bool> is_trial;
  is_trial.reserve(profile.call_sites.size());
  for (const CallSite& site : profile.call_sites) is_trial.push_back(is_autotuning(site.frames));
  std::map<std::tuple<std::uint32_t, std::uint64_t, Dim3>, Candidate> by_code;
  for (const Launch& launch : profile.launches) {
    if (profile.site_of(launch).configuration.empty()) continue;
    Candidate& candidate = by_code[{launch.kernel, launch.variant.code, launch.shape.grid}];
    candidate.is_used |= !is_trial[launch.site.call_site];
    if (!is_trial[launch.site.call_site] || candidate.launch != nullptr) continue;
    candidate.launch = &launch;
    candidate.time_ns = LaunchView(profile, launch).duration_ns().value_or(0);
  }
  std::vector<Candidate> candidates;
  for (const auto& [code, candidate] : by_code) {
    if (candidate.launch != nullptr) candidates.push_back(candidate);
  }
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& each) { return std::pair(each.launch->kernel, each.time_ns); });
  return candidates;
}

}  // namespace warpscope
