#include "trials/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "base/basics.h"

namespace warpscope::trials {
namespace {

double step_between(const Mark& first, const Mark& last) {
  return ratio(last.time_ns - first.time_ns, last.steps - first.steps);
}

// Steps in a row are not independent, as when a loader's workers deliver in bursts. Means of long batches nearly are.
double relative_error_of(std::span<const Mark> marks) {
  const std::size_t intervals = marks.size() - 1;
  const std::size_t batches = std::min<std::size_t>(intervals, 8);
  const double mean_ns = step_between(marks.front(), marks.back());
  double squares = 0;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const double step_ns = step_between(marks[intervals * batch / batches], marks[intervals * (batch + 1) / batches]);
    squares += std::pow(step_ns / mean_ns - 1, 2);
  }
  return std::sqrt(squares / static_cast<double>(batches * (batches - 1)));
}

}  // namespace

std::optional<RunTiming> timing_of(std::span<const Mark> marks) {
  constexpr std::size_t kLeastIntervals = 3;
  constexpr std::size_t kEnoughIntervals = 8;
  constexpr double kEnoughIfPreciseNs = 2e9;
  constexpr double kEnoughNs = 6e9;
  constexpr double kPrecise = 0.015;
  if (marks.empty()) return std::nullopt;
  const std::span<const Mark> timed(std::ranges::lower_bound(marks, marks.back().steps / 3, {}, &Mark::steps),
                                    marks.end());
  if (timed.size() <= kLeastIntervals || timed.back().time_ns <= timed.front().time_ns) return std::nullopt;

  RunTiming timing{step_between(timed.front(), timed.back()), relative_error_of(timed)};
  const auto time_ns = static_cast<double>(timed.back().time_ns - timed.front().time_ns);
  std::uint64_t longest_ns = 0;
  for (std::size_t index = 1; index < timed.size(); ++index)
    longest_ns = std::max(longest_ns, timed[index].time_ns - timed[index - 1].time_ns);
  // One long stall may be a late compilation. Running on either moves it into the warm-up or shows that it recurs.
  const bool has_lone_stall = static_cast<double>(longest_ns) > time_ns / 4;
  timing.is_settled = timed.size() > kEnoughIntervals && !has_lone_stall &&
                      time_ns >= (timing.relative_error <= kPrecise ? kEnoughIfPreciseNs : kEnoughNs);
  return timing;
}

double mean_step_ns(std::span<const RunTiming> runs) {
  double sum = 0;
  for (const RunTiming& run : runs) sum += std::log(run.step_ns);
  return std::exp(sum / static_cast<double>(runs.size()));
}

void RunSpread::add_version(std::span<const RunTiming> runs) {
  if (runs.empty()) return;
  const double mean_ns = mean_step_ns(runs);
  for (const RunTiming& run : runs) squares_ += std::pow(std::log(run.step_ns / mean_ns), 2);
  degrees_of_freedom_ += runs.size() - 1;
}

double RunSpread::variance_of_mean(std::span<const RunTiming> runs) const {
  constexpr double kLeastDeviation = 0.01;  // A few runs can agree more closely by chance.
  const double between_runs =
      std::max(squares_ / std::max(static_cast<double>(degrees_of_freedom_), 1.0), std::pow(kLeastDeviation, 2));
  double sum = 0;
  for (const RunTiming& run : runs) sum += std::max(between_runs, std::pow(run.relative_error, 2));
  return sum / std::pow(static_cast<double>(runs.size()), 2);
}

double RunSpread::critical_value(double confidence) const {
  const boost::math::students_t distribution(std::max(static_cast<double>(degrees_of_freedom_), 1.0));
  return quantile(distribution, (1 + confidence) / 2);
}

double RunSpread::margin_of(std::span<const RunTiming> runs, double confidence) const {
  return std::exp(critical_value(confidence) * std::sqrt(variance_of_mean(runs)));
}

bool RunSpread::differ(std::span<const RunTiming> one, std::span<const RunTiming> other, double confidence) const {
  return degrees_of_freedom_ > 0 &&
         std::abs(std::log(mean_step_ns(one) / mean_step_ns(other))) >
             critical_value(confidence) * std::sqrt(variance_of_mean(one) + variance_of_mean(other));
}

std::optional<double> drift_of(std::span<const double> values, std::span<const double> reference) {
  double moved = 0;
  double size = 0;
  for (std::size_t index = 0; index < std::min(values.size(), reference.size()); ++index) {
    // Masked logits, for one, are infinite in every run.
    if (!std::isfinite(values[index]) || !std::isfinite(reference[index])) continue;
    moved += std::pow(values[index] - reference[index], 2);
    size += std::pow(reference[index], 2);
  }
  return size > 0 ? std::optional(std::sqrt(moved / size)) : std::nullopt;
}

}  // namespace warpscope::trials
