#include "analysis/totals/top_kernels.h"

#include <set>

#include "analysis/totals/groups.h"
#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
KernelOnGrid kernel_on_grid(const Profile& profile, const Launch& launch) {
  return {profile.names_of(launch).mangled, launch.shape.grid};
}

// The earliest that takes about the usual time, so that a run with --kill can end soon.
const Launch& representative_of(const Group& kind) {
  constexpr double kAboutTheSame = 0.1;
  const double usual_ns = kind.typical->mean_time_ns();
  return **std::ranges::find_if(kind.launches, [&](const Launch* launch) {
    return std::abs(launch->mean_time_ns() - usual_ns) <= kAboutTheSame * usual_ns;
  });
}

std::set<std::uint32_t> costliest_kernels(const Profile& profile, std::uint64_t most) {
  std::set<std::uint32_t> kernels;
  for (const Group& group : group_launches(profile, GroupBy::kKernel)) {
    const bool can_be_measured =
        group.typical->site.origin != Origin::kRange && !is_collective(profile.names_of(*group.typical).mangled);
    if (kernels.size() < most && can_be_measured) kernels.insert(group.typical->kernel);
  }
  return kernels;
}

// The launch with counters whose time is nearest to the mean, with the weight of them all.
Launch one_for_all(const std::vector<const Launch*>& launches) {
  const Times times = times_in_program(launches);
  Launch one = **std::ranges::min_element(launches, {}, [&](const Launch* launch) {
    return std::pair(static_cast<bool>(launch->not_measured), std::abs(launch->mean_time_ns() - times.mean_ns));
  });
  std::uint64_t total_ns = 0;
  one.stands_for = 0;
  for (const Launch* launch : launches) {
    one.stands_for += launch->stands_for;
    total_ns += launch->gpu_time_ns();
  }
  one.total_ns = total_ns;
  one.deviation_ns = static_cast<std::uint64_t>(times.deviation_ns);
  return one;
}
}  // namespace

void reduce_to_top(Profile& profile, std::uint64_t most) {
  const std::set<std::uint32_t> kernels = costliest_kernels(profile, most);
  if (kernels.empty()) return;
  std::vector<Launch> kept;
  for (const Group& kind : group_launches(profile, GroupBy::kKind)) {
    if (!kernels.contains(kind.typical->kernel)) {
      profile.settings.unlisted_ns += kind.total_ns;
      continue;
    }
    std::map<std::uint32_t, std::vector<const Launch*>> by_process;
    for (const Launch* launch : kind.launches) by_process[launch->process].push_back(launch);
    for (const auto& [process, launches] : by_process) kept.push_back(one_for_all(launches));
  }
  std::ranges::sort(kept, {}, &Launch::id);
  profile.launches.clear();
  for (Launch& launch : kept) {
    launch.id = profile.launches.size();
    launch.stand_in.reset();
    profile.launches.push_back(std::move(launch));
  }
  std::erase_if(profile.modules, [&](const auto& module) {
    return std::ranges::none_of(
        profile.launches, [&](const Launch& launch) { return launch.source && launch.source->module == module.first; });
  });
}

TopKernels::TopKernels(const Profile& survey, std::uint64_t most) {
  const std::set<std::uint32_t> kernels = costliest_kernels(survey, most);
  std::map<const Launch*, std::uint64_t> places;
  std::map<std::pair<std::uint32_t, KernelOnGrid>, std::uint64_t> seen;
  for (const Launch& launch : survey.launches)
    places[&launch] = seen[{launch.process, kernel_on_grid(survey, launch)}]++;

  // Each process measures its own launches, so each gets an even part of the survey's.
  const std::uint64_t processes = std::max<std::uint64_t>(survey.processes.size(), 1);
  whole_ns_ = survey.settings.unlisted_ns / processes;
  for (const Group& kind : group_launches(survey, GroupBy::kKind)) {
    whole_ns_ += kind.total_ns / processes;
    const Launch& launch = representative_of(kind);
    // Where a row that stands for many launches lies among the others is not known, unless it is the first.
    if (!kernels.contains(launch.kernel) || (launch.total_ns && places.at(&launch) > 0)) continue;
    Weight& weight = kinds_[kernel_on_grid(survey, launch)][places.at(&launch)];
    weight.launches += divide_up(kind.count, processes);
    weight.total_ns += kind.total_ns / processes;
    weight.deviation_ns = static_cast<std::uint64_t>(times_in_program(kind.launches).deviation_ns);
  }
}

void TopKernels::narrow(LaunchFilters& filters) const {
  for (const auto& [launches, kinds] : kinds_) {
    for (const auto& [place, weight] : kinds) filters.chosen[launches].push_back(place);
  }
}

void TopKernels::weigh(Profile& profile) const {
  std::uint64_t unlisted_ns = whole_ns_ * profile.processes.size();
  std::map<std::pair<std::uint32_t, KernelOnGrid>, std::size_t> seen;
  for (Launch& launch : profile.launches) {
    const auto kinds = kinds_.find(kernel_on_grid(profile, launch));
    if (kinds == kinds_.end()) continue;
    const std::size_t earlier = seen[{launch.process, kinds->first}]++;
    if (earlier >= kinds->second.size()) continue;
    const Weight& weight = std::next(kinds->second.begin(), static_cast<std::ptrdiff_t>(earlier))->second;
    launch.stands_for = weight.launches;
    launch.total_ns = weight.total_ns;
    launch.deviation_ns = weight.deviation_ns;
    unlisted_ns -= std::min(unlisted_ns, weight.total_ns);
  }
  profile.settings.unlisted_ns = unlisted_ns;
}

}  // namespace warpscope
