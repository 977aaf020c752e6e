// Rules that say what limits a kernel, whatever the cause.
#include "analysis/rules/rule.h"
#include "analysis/rules/waste.h"

namespace warpscope {
namespace {

using enum Metric;

bool is_saturated(const Load& load) {
  constexpr double kSaturated = 0.8;
  // Refresh, and turning between reads and writes, keep even a plain copy well below the peak of DRAM.
  constexpr double kSaturatedDram = 0.7;
  return load[load.busiest()] >= (load.busiest() == Unit::kDram ? kSaturatedDram : kSaturated);
}

// Only per-instruction counts can show that these units' work is needed.
bool is_proven_useful(const Evidence& evidence) {
  const Unit unit = evidence.load.busiest();
  if (unit == Unit::kL1 || unit == Unit::kL2 || unit == Unit::kSpecial)
    return evidence.has_counts() && evidence.source->has_sass;
  return evidence.load.complete() || unit == Unit::kTensor;
}

std::optional<Finding> at_roof(const Evidence& evidence) {
  if (!is_saturated(evidence.load) || !is_proven_useful(evidence)) return std::nullopt;
  const Unit unit = evidence.load.busiest();
  return Finding{.facts = AtRoof{{unit, evidence.load[unit]}}, .rank = Rank::kRoof};
}

std::optional<Finding> at_memory_roof(const Evidence& evidence) {
  return is_memory(evidence.load.busiest()) ? at_roof(evidence) : std::nullopt;
}

std::optional<Finding> at_compute_roof(const Evidence& evidence) {
  return is_memory(evidence.load.busiest()) ? std::nullopt : at_roof(evidence);
}

std::optional<Finding> busy_unit(const Evidence& evidence) {
  const Load& load = evidence.load;
  const Unit unit = load.busiest();
  if (load[unit] < kBusy || at_roof(evidence)) return std::nullopt;
  const bool could_be_waste = !is_proven_useful(evidence);
  return Finding{.facts = BusyUnit{{unit, load[unit]}, could_be_waste},
                 .rank = Rank::kSymptom,
                 .gain = could_be_waste ? std::nullopt : std::optional(load.headroom()),
                 .gain_is_local = true,
                 .wants_source = could_be_waste && evidence.source == nullptr};
}

std::optional<Finding> latency_bound(const Evidence& evidence, const Inputs<kL2Throughput>& inputs) {
  const Load& load = evidence.load;
  // L2's throughput has parts that the memory throughput lacks.
  if (!load.compute || !load.memory || !inputs.get<kL2Throughput>() || load.highest() >= kBusy) return std::nullopt;
  return Finding{.facts = LatencyBound{*load.compute, *load.memory},
                 .rank = Rank::kSymptom,
                 .gain = load.headroom(),
                 .gain_is_local = true,
                 .wants_source = evidence.source == nullptr};
}

std::optional<Finding> dominant_stall(const Evidence& evidence) {
  constexpr std::uint64_t kFewestSamples = 100;
  constexpr double kLeastShare = 0.3;
  const bool is_sampled = evidence.source != nullptr && evidence.source->sum.samples >= kFewestSamples;
  const StallShares shares = is_sampled ? shares_of(evidence.source->sum.stalls) : evidence.counted_stalls;
  if (shares.empty() || shares[0].second < kLeastShare || is_saturated(evidence.load)) return std::nullopt;
  const std::string& reason = shares[0].first;
  const auto known = std::ranges::find(stall_reasons(), reason, &StallReason::name);
  if (known == stall_reasons().end() || !known->is_problem) return std::nullopt;

  Waste waste;
  if (is_sampled) {
    waste = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
      return each.blamed_stalls.contains(reason) ? static_cast<double>(each.blamed_stalls.at(reason)) : 0;
    });
  }
  return Finding{.facts = DominantStall{waste.culprit, reason, shares[0].second},
                 .rank = Rank::kSymptom,
                 .gain = std::min(shares[0].second, evidence.load.headroom()),
                 .gain_is_local = true,
                 .line = waste.line()};
}

std::optional<Finding> passes_disagree(const Evidence& evidence) {
  if (evidence.impossible_values.empty()) return std::nullopt;
  return Finding{.facts = PassesDisagree{evidence.impossible_values}, .rank = Rank::kCaveat};
}

std::optional<Finding> no_value(const Evidence& evidence) {
  if (evidence.metrics_without_value.empty() || evidence.launch.not_measured) return std::nullopt;
  return Finding{.facts = NoValue{evidence.metrics_without_value}, .rank = Rank::kCaveat};
}

}  // namespace

std::vector<Rule> limiter_rules() {
  return {
      {"at-memory-roof", "A level of memory is saturated with useful work", at_memory_roof},
      {"at-compute-roof", "An arithmetic pipe is saturated with useful work", at_compute_roof},
      {"busy-unit", "One unit is the limit, but is not shown to be at its roof", busy_unit},
      {"latency-bound", "No unit is busy, because warps wait", latency_bound},
      {"dominant-stall", "One stall reason takes much of the warps' time", dominant_stall},
      {"passes-disagree", "A ratio came out above 100%, and is withheld", passes_disagree},
      {"no-value", "The GPU gave no value for a metric that was collected", no_value},
  };
}

}  // namespace warpscope
