#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// From the ends of steps to a step's time, and from the times of runs to whether two versions differ.
namespace warpscope::trials {

// So many steps had ended by this time.
struct Mark {
  std::uint64_t steps = 0;
  std::uint64_t time_ns = 0;
};

struct RunTiming {
  double step_ns = 0;
  double relative_error = 0;  // The standard error of that mean, as a share of it.
  bool is_settled = false;    // Running on would add little.
};

// The first third of the steps is warm-up, and the mean is of the rest. Nothing if that has under three steps.
std::optional<RunTiming> timing_of(std::span<const Mark> marks);

// Runs of one version differ by more than the steps within a run suggest, since each gets other cores, pages and clock
// rates. This pools that spread over all versions of a program. It works on logarithms, so it is a share.
class RunSpread {
 public:
  void add_version(std::span<const RunTiming> runs);

  // The factor by which a version's mean step may be off.
  [[nodiscard]] double margin_of(std::span<const RunTiming> runs, double confidence) const;
  // Never, until some version has run twice.
  [[nodiscard]] bool differ(std::span<const RunTiming> one, std::span<const RunTiming> other, double confidence) const;

 private:
  [[nodiscard]] double variance_of_mean(std::span<const RunTiming> runs) const;
  [[nodiscard]] double critical_value(double confidence) const;

  double squares_ = 0;
  std::size_t degrees_of_freedom_ = 0;
};

// The geometric mean.
double mean_step_ns(std::span<const RunTiming> runs);

// See Trial::drift. It is over the values that both have, and nothing if there are none.
std::optional<double> drift_of(std::span<const double> values, std::span<const double> reference);

}  // namespace warpscope::trials
