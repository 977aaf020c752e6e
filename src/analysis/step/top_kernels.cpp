#include "analysis/step/top_kernels.h"

#include <set>

#include "analysis/step/groups.h"

namespace warpscope {
namespace {

KernelShape key_of(const Profile& profile, const Launch& launch) {
  return {profile.names_of(launch).mangled, launch.shape.grid, launch.shape.block};
}

}  // namespace

TopKernels::TopKernels(const Profile& survey, std::uint64_t most) {
  std::set<std::uint32_t> kernels;
  for (const Group& group : group_launches(survey, GroupBy::kKernel)) {
    if (kernels.size() < most && !is_collective(survey.names_of(*group.typical).mangled)) {
      kernels.insert(group.typical->kernel);
    }
  }
  // Each process measures its own launches, so each gets an even part of the survey's.
  const std::uint64_t processes = std::max<std::uint64_t>(survey.processes.size(), 1);
  for (const Group& group : group_launches(survey, GroupBy::kKernelAndShape)) {
    if (kernels.contains(group.typical->kernel)) {
      weights_[key_of(survey, *group.typical)] = {divide_up(group.count, processes), group.total_ns / processes};
    } else {
      unlisted_ns_ += group.total_ns / processes;
    }
  }
}

void TopKernels::narrow(LaunchFilters& filters) const {
  for (const auto& [shape, weight] : weights_) filters.once_each.push_back(shape);
  filters.skip = 0;
  filters.count.reset();
}

void TopKernels::weigh(Profile& profile) const {
  profile.settings.unlisted_ns = unlisted_ns_ * profile.processes.size();
  for (Launch& launch : profile.launches) {
    const auto weight = weights_.find(key_of(profile, launch));
    if (weight == weights_.end()) continue;
    launch.stands_for = weight->second.launches;
    launch.total_ns = weight->second.total_ns;
  }
}

}  // namespace warpscope
