#include "analysis/compare/ranks.h"

#include <numeric>

#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
using TimesByKernel = std::map<std::string, std::uint64_t>;

std::uint64_t sum_of(const TimesByKernel& times) {
  std::uint64_t sum = 0;
  for (const auto& [kernel, time_ns] : times) sum += time_ns;
  return sum;
}

// The process that the others are held against: a third of the way from the best to the worst, so that it is a sound
// one even if most are not.
std::size_t typical_among(const std::vector<TimesByKernel>& processes, bool is_longer_worse) {
  std::vector<std::size_t> order(processes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return sum_of(processes[index]); });
  const std::size_t place = (order.size() - 1) / 3;
  return order[is_longer_worse ? place : order.size() - 1 - place];
}

RankComparison::Straggler explain_lag(std::uint32_t process, const TimesByKernel& own, const TimesByKernel& usual) {
  using Straggler = RankComparison::Straggler;
  constexpr double kMost = 0.5;
  constexpr double kNearlyAll = 0.8;
  constexpr std::size_t kKernelsNamed = 3;
  const auto usual_ns = static_cast<double>(sum_of(usual));
  Straggler straggler{process, static_cast<double>(sum_of(own)) - usual_ns, usual_ns};

  std::vector<Straggler::Part> extra;
  double extra_ns = 0;
  // The kernels that are slower by at least half the rank's own rate, and their usual time.
  std::size_t slowed = 0;
  double slowed_ns = 0;
  for (const auto& [kernel, own_ns] : own) {
    const auto there = usual.find(kernel);
    const double there_ns = there == usual.end() ? 0 : static_cast<double>(there->second);
    const double lag_ns = static_cast<double>(own_ns) - there_ns;
    if (lag_ns <= 0) continue;
    straggler.kernels.push_back({kernel, lag_ns});
    if (there == usual.end()) {
      extra.push_back({kernel, lag_ns});
      extra_ns += lag_ns;
    }
    if (there == usual.end() || 2 * lag_ns * usual_ns < straggler.lag_ns * there_ns) continue;
    slowed_ns += there_ns;
    ++slowed;
  }

  if (extra_ns > kMost * straggler.lag_ns) {
    straggler.cause = Straggler::Cause::kExtraKernels;
    straggler.kernels = std::move(extra);
  } else if (slowed_ns >= kNearlyAll * usual_ns && 2 * slowed > usual.size() + 1) {
    straggler.cause = Straggler::Cause::kAllKernels;
  }
  std::ranges::stable_sort(straggler.kernels, std::greater{}, &Straggler::Part::lag_ns);
  const bool is_one = straggler.kernels.front().lag_ns > kNearlyAll * straggler.lag_ns;
  straggler.kernels.resize(std::min(is_one ? 1 : kKernelsNamed, straggler.kernels.size()));
  return straggler;
}

std::vector<RankComparison::Straggler> stragglers_among(const std::vector<TimesByKernel>& compute,
                                                        const std::vector<TimesByKernel>& waiting) {
  constexpr double kLeastLag = 0.05;
  constexpr double kLeastWaitSaved = 0.2;
  std::vector<RankComparison::Straggler> stragglers;
  if (compute.size() < 2) return stragglers;
  const TimesByKernel& usual = compute[typical_among(compute, true)];
  const auto usual_wait_ns = static_cast<double>(sum_of(waiting[typical_among(waiting, false)]));
  for (std::uint32_t process = 0; process < compute.size(); ++process) {
    const double wait_saved_ns = usual_wait_ns - static_cast<double>(sum_of(waiting[process]));
    if (ratio(sum_of(compute[process]), sum_of(usual)) > 1 + kLeastLag) {
      stragglers.push_back(explain_lag(process, compute[process], usual));
    } else if (!waiting[process].empty() && wait_saved_ns > kLeastWaitSaved * usual_wait_ns) {
      stragglers.push_back({process, wait_saved_ns, usual_wait_ns, RankComparison::Straggler::Cause::kArrivesLast});
    }
  }
  std::ranges::stable_sort(stragglers, std::greater{}, &RankComparison::Straggler::lag_ns);
  return stragglers;
}
}  // namespace

RankComparison compare_ranks(const Profile& profile) {
  std::map<std::uint32_t, std::map<std::uint32_t, std::uint64_t>> times;  // By kernel and process.
  for (const Launch& launch : profile.launches) {
    if (launch.timing) times[launch.kernel][launch.process] += launch.gpu_time_ns();
  }

  RankComparison comparison;
  std::vector<TimesByKernel> compute(profile.processes.size());
  std::vector<TimesByKernel> waiting(profile.processes.size());
  for (const auto& [kernel, by_process] : times) {
    const KernelNames& names = profile.kernels()[kernel];
    const bool collective = is_collective(names.mangled);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted;
    for (const auto& [process, time_ns] : by_process) {
      sorted.emplace_back(time_ns, process);
      (collective ? waiting : compute)[process][names.templated] += time_ns;
    }
    std::ranges::sort(sorted);
    // Of two middle values, the one that is not the straggler's.
    const std::uint64_t median_ns = sorted[(sorted.size() - (collective ? 0 : 1)) / 2].first;
    comparison.kernels.push_back({names.templated, collective, sorted.size(), sorted.front().first, median_ns,
                                  sorted.back().first, (collective ? sorted.front() : sorted.back()).second});
  }
  std::ranges::stable_sort(comparison.kernels, std::greater{}, [](const RankComparison::Kernel& each) {
    return std::pair(!each.collective, each.most_ns);
  });
  comparison.stragglers = stragglers_among(compute, waiting);
  return comparison;
}

}  // namespace warpscope
