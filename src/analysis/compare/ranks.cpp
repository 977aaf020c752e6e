#include "analysis/compare/ranks.h"

#include <algorithm>

namespace warpscope {
namespace {

struct Lag {
  double own_ns = 0;
  double usual_ns = 0;  // The medians of the kernels that this process runs.
  double worst_ns = 0;
  std::string worst_kernel;

  [[nodiscard]] double extra_ns() const { return own_ns - usual_ns; }
};

std::optional<RankComparison::Straggler> straggler_among(const std::vector<Lag>& compute,
                                                         const std::vector<Lag>& waiting) {
  constexpr double kLeastLag = 0.05;
  constexpr double kLeastWaitSaved = 0.2;
  if (compute.size() < 2) return std::nullopt;
  const auto slowest = std::ranges::max_element(compute, {}, &Lag::extra_ns);
  if (slowest->extra_ns() > kLeastLag * slowest->usual_ns) {
    return {{static_cast<std::uint32_t>(slowest - compute.begin()), slowest->extra_ns(), slowest->usual_ns,
             slowest->worst_kernel}};
  }
  const auto last = std::ranges::min_element(waiting, {}, &Lag::extra_ns);
  if (-last->extra_ns() <= kLeastWaitSaved * last->usual_ns) return std::nullopt;
  return {{static_cast<std::uint32_t>(last - waiting.begin()), -last->extra_ns(), last->usual_ns}};
}

}  // namespace

RankComparison compare_ranks(const Profile& profile) {
  std::map<std::uint32_t, std::map<std::uint32_t, std::uint64_t>> times;  // By kernel and process.
  for (const Launch& launch : profile.launches) {
    if (launch.timing) times[launch.kernel][launch.process] += launch.gpu_time_ns();
  }

  RankComparison comparison;
  std::vector<Lag> compute(profile.processes.size());
  std::vector<Lag> waiting(profile.processes.size());
  for (const auto& [kernel, by_process] : times) {
    const KernelNames& names = profile.kernels()[kernel];
    const bool collective = is_collective(names.mangled);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted;
    for (const auto& [process, time_ns] : by_process) sorted.emplace_back(time_ns, process);
    std::ranges::sort(sorted);
    // Of two middle values, the one that is not the straggler's.
    const std::uint64_t median_ns = sorted[(sorted.size() - (collective ? 0 : 1)) / 2].first;
    comparison.kernels.push_back({names.templated, collective, sorted.size(), sorted.front().first, median_ns,
                                  sorted.back().first, (collective ? sorted.front() : sorted.back()).second});
    for (const auto& [time_ns, process] : sorted) {
      Lag& lag = (collective ? waiting : compute)[process];
      const double extra_ns = static_cast<double>(time_ns) - static_cast<double>(median_ns);
      lag.own_ns += static_cast<double>(time_ns);
      lag.usual_ns += static_cast<double>(median_ns);
      if (extra_ns > lag.worst_ns) lag = {lag.own_ns, lag.usual_ns, extra_ns, names.templated};
    }
  }
  std::ranges::stable_sort(comparison.kernels, std::greater{}, [](const RankComparison::Kernel& each) {
    return std::pair(!each.collective, each.most_ns);
  });
  comparison.straggler = straggler_among(compute, waiting);
  return comparison;
}

}  // namespace warpscope
