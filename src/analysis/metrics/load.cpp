#include "analysis/metrics/load.h"

#include <algorithm>

namespace warpscope {
namespace {

std::optional<double> fraction(const LaunchView& view, Metric metric) {
  const std::optional<double> percent = view[metric];
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

}  // namespace

Load::Load(const LaunchView& view)
    : compute(fraction(view, Metric::kComputeThroughput)), memory(fraction(view, Metric::kMemoryThroughput)) {
  for (const MetricInfo& metric : view.profile.metrics()) {
    const std::optional<Unit> unit = unit_counted_by(metric.name);
    if (!unit) continue;
    double& busy = busy_.at(static_cast<std::size_t>(*unit));
    const std::optional<double> percent = view[metric.name];
    busy = std::clamp(percent.value_or(0) / 100, busy, 1.0);
    if (percent) measured_.at(static_cast<std::size_t>(*unit)) = true;
  }
  highest_ = std::min(1.0, std::max({std::ranges::max(busy_), compute.value_or(0), memory.value_or(0)}));
}

Unit Load::busiest() const {
  constexpr double kAboutAsBusy = 0.85;
  const auto unit = static_cast<Unit>(std::ranges::max_element(busy_) - busy_.begin());
  // All of DRAM's traffic passes through L2, so a full DRAM keeps L2 about as busy.
  if (unit == Unit::kL2 && (*this)[Unit::kDram] > kAboutAsBusy * (*this)[Unit::kL2]) return Unit::kDram;
  // The tensor cores read their operands from shared memory.
  if (unit == Unit::kL1 && (*this)[Unit::kTensor] > kAboutAsBusy * (*this)[Unit::kL1]) return Unit::kTensor;
  // A full FMA pipe takes an instruction every cycle, so it fills the issue slots too.
  return unit == Unit::kIssue && (*this)[Unit::kFma] > kAboutAsBusy * (*this)[Unit::kIssue] ? Unit::kFma : unit;
}

// Compilers also send moves down the tensor pipe. Those are a small part of the instructions, and keep it a few percent
// busy.
bool Load::uses_tensor_cores() const {
  constexpr double kMostFromMoves = 0.1;
  constexpr double kMostBesideIssue = 0.2;
  return (*this)[Unit::kTensor] >
         std::clamp(kMostBesideIssue * (*this)[Unit::kIssue], kMostFromMoves / 2, kMostFromMoves);
}

}  // namespace warpscope
