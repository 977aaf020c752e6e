#include "analysis/metrics/load.h"

#include <algorithm>

namespace warpscope {
namespace {

constexpr std::string_view kOfPeak = ".avg.pct_of_peak_sustained_elapsed";

// The first that fits counts. Loads and stores queue for L1, so their pipes belong to it.
constexpr std::pair<std::string_view, Unit> kPrefixes[] = {{"dram", Unit::kDram},
                                                           {"gpu__dram", Unit::kDram},
                                                           {"fbpa__", Unit::kDram},
                                                           {"lts__", Unit::kL2},
                                                           {"ltc__", Unit::kL2},
                                                           {"l1tex__", Unit::kL1},
                                                           {"sm__mio", Unit::kL1},
                                                           {"sm__inst_executed_pipe_lsu", Unit::kL1},
                                                           {"sm__inst_executed_pipe_tex", Unit::kL1},
                                                           {"sm__pipe_tensor", Unit::kTensor},
                                                           {"sm__pipe_tc", Unit::kTensor},
                                                           {"sm__pipe_fp64", Unit::kFp64},
                                                           {"sm__pipe_fma", Unit::kFma},
                                                           {"sm__pipe_fp16", Unit::kFma},
                                                           {"sm__inst_executed_pipe_fp16", Unit::kFma},
                                                           {"sm__inst_executed_pipe_xu", Unit::kSpecial},
                                                           {"sm__pipe_alu", Unit::kAlu},
                                                           {"sm__issue_active", Unit::kIssue},
                                                           {"sm__inst_executed.", Unit::kIssue}};

std::optional<double> fraction(const LaunchView& view, const std::string& base) {
  const std::optional<double> percent = view[base + std::string(kOfPeak)];
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

}  // namespace

std::string_view name_of(Unit unit) {
  constexpr std::array<std::string_view, kUnitCount> kNames = {"DRAM",
                                                               "L2",
                                                               "L1 and shared memory",
                                                               "the tensor cores",
                                                               "the FP64 pipe",
                                                               "the FMA pipe",
                                                               "the special-function pipe",
                                                               "the integer pipe",
                                                               "instruction issue"};
  return kNames.at(static_cast<std::size_t>(unit));
}

std::optional<Unit> unit_counted_by(std::string_view metric) {
  // A cache counts as active whenever a warp is resident, which says nothing of its load.
  if (!metric.ends_with(kOfPeak) || metric.starts_with("l1tex__cycles_") || metric.starts_with("lts__cycles_"))
    return std::nullopt;
  const auto* const found =
      std::ranges::find_if(kPrefixes, [&](const auto& entry) { return metric.starts_with(entry.first); });
  return found != std::end(kPrefixes) ? std::optional(found->second) : std::nullopt;
}

Load::Load(const LaunchView& view)
    : compute(fraction(view, "sm__throughput")), memory(fraction(view, "gpu__compute_memory_throughput")) {
  for (const MetricInfo& metric : view.profile.metrics()) {
    const std::optional<Unit> unit = unit_counted_by(metric.name);
    if (!unit) continue;
    double& busy = busy_.at(static_cast<std::size_t>(*unit));
    busy = std::clamp(view[metric.name].value_or(0) / 100, busy, 1.0);
  }
  highest_ = std::min(1.0, std::max({std::ranges::max(busy_), compute.value_or(0), memory.value_or(0)}));
}

Unit Load::busiest() const {
  const auto unit = static_cast<Unit>(std::ranges::max_element(busy_) - busy_.begin());
  // All of DRAM's traffic passes through L2, so a full DRAM keeps L2 about as busy.
  if (unit == Unit::kL2 && (*this)[Unit::kDram] > 0.85 * (*this)[Unit::kL2]) return Unit::kDram;
  // The tensor cores read their operands from shared memory.
  if (unit == Unit::kL1 && (*this)[Unit::kTensor] > 0.85 * (*this)[Unit::kL1]) return Unit::kTensor;
  // A full FMA pipe takes an instruction every cycle, so it fills the issue slots too.
  return unit == Unit::kIssue && (*this)[Unit::kFma] > 0.85 * (*this)[Unit::kIssue] ? Unit::kFma : unit;
}

double Load::headroom(std::span<const Unit> relieved, double removed) const {
  if (relieved.empty()) return 1 - highest_;
  std::array<double, kUnitCount> left = busy_;
  for (const Unit unit : relieved) left.at(static_cast<std::size_t>(unit)) *= 1 - removed;
  return 1 - std::ranges::max(left);
}

}  // namespace warpscope
