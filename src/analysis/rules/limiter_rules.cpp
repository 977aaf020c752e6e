// Rules that say what limits a kernel, whatever the cause.
#include "analysis/rules/rule.h"
#include "analysis/rules/waste.h"

namespace warpscope {
namespace {

using enum Metric;

std::optional<Finding> at_roof(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  constexpr double kNear = 0.85;
  const NeededWork work = needed_work(evidence, inputs);
  if (work.nearness < kNear || (!evidence.load.complete() && work.unit != Unit::kTensor)) return std::nullopt;
  return Finding{.facts = AtRoof{work}, .rank = Rank::kRoof};
}

std::optional<Finding> at_memory_roof(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  return is_memory(needed_work(evidence, inputs).unit) ? at_roof(evidence, inputs) : std::nullopt;
}

std::optional<Finding> at_compute_roof(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  return is_memory(needed_work(evidence, inputs).unit) ? std::nullopt : at_roof(evidence, inputs);
}

std::optional<Finding> short_kernel(const Evidence& evidence) {
  if (!evidence.is_short() || !evidence.duration_ns) return std::nullopt;
  return Finding{.facts = ShortKernel{*evidence.duration_ns}, .rank = Rank::kSymptom};
}

std::optional<Finding> busy_unit(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  const Load& load = evidence.load;
  const Unit unit = load.busiest() == Unit::kFma && load[Unit::kFma] < kBusy ? Unit::kIssue : load.busiest();
  if (load[unit] < kBusy || at_roof(evidence, inputs)) return std::nullopt;
  const bool could_be_waste = !evidence.has_code() && unit != Unit::kTensor;
  return Finding{.facts = BusyUnit{{unit, load[unit]}, needed_work(evidence, inputs), could_be_waste},
                 .rank = Rank::kSymptom,
                 .wants_source = could_be_waste && evidence.source == nullptr};
}

std::optional<Finding> latency_bound(const Evidence& evidence, const Inputs<kL2Throughput, kFmaActivity>& inputs) {
  const Load& load = evidence.load;
  // L2's throughput has parts that the memory throughput lacks.
  if (!load.compute || !load.memory || !inputs.get<kL2Throughput>() || load.highest() >= kBusy) return std::nullopt;
  return Finding{
      .facts = LatencyBound{*load.compute, *load.memory, needed_work(evidence, inputs), load.uses_tensor_cores()},
      .rank = Rank::kSymptom,
      .wants_source = evidence.source == nullptr};
}

// The verdict of a set that counts only the units that are most often the limit.
std::optional<Finding> none_seen_busy(const Evidence& evidence) {
  const Load& load = evidence.load;
  const bool has_main_units = load.measures(Unit::kIssue) && load.measures(Unit::kL2);
  if (load.compute || load.memory || !has_main_units || load.highest() >= kBusy || evidence.is_short())
    return std::nullopt;
  return Finding{.facts = NoneSeenBusy{{load.busiest(), load[load.busiest()]}}, .rank = Rank::kSymptom};
}

std::optional<Finding> dominant_stall(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  constexpr double kLeastShare = 0.3;
  if (evidence.stalls.empty() || evidence.stalls[0].second < kLeastShare || at_roof(evidence, inputs))
    return std::nullopt;
  const std::string& reason = evidence.stalls[0].first;
  const auto known = std::ranges::find(stall_reasons(), reason, &StallReason::name);
  if (known != stall_reasons().end() ? !known->is_problem : reason != kAsyncCopyWait) return std::nullopt;
  Waste waste;
  if (evidence.is_sampled) {
    waste = locate_waste(*evidence.source, [&](const InstructionProfile& each) { return each.blamed_for(reason); });
  }
  return Finding{.facts = DominantStall{waste.culprit, reason, evidence.stalls[0].second},
                 .rank = Rank::kSymptom,
                 .line = waste.line()};
}

// A short kernel's cycles and its duration do not cover quite the same time.
std::optional<Finding> clock_fell(const Evidence& evidence, const Inputs<kSmClock, kClockRate>& inputs) {
  constexpr double kMostShare = 0.9;
  constexpr double kShortestNs = 30'000;
  const double highest = 1000 * inputs.get<kClockRate>().value_or(0);
  const double clock = inputs.get<kSmClock>().value_or(highest);
  if (clock >= kMostShare * highest || evidence.duration_ns.value_or(0) < kShortestNs) return std::nullopt;
  return Finding{.facts = ClockFell{clock, highest}, .rank = Rank::kCaveat};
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

// A kernel must do its arithmetic, and move its data through DRAM. All other work is only a way to do those.
NeededWork needed_work(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  std::vector<Unit> units = {Unit::kDram, Unit::kTensor, Unit::kFma, Unit::kFp64};
  if (evidence.has_code() &&
      executions_of_opcodes(*evidence.source, {"MUFU"}).total > executions_of_conversions(*evidence.source).total)
    units.push_back(Unit::kSpecial);
  NeededWork nearest;
  for (const Unit unit : units) {
    if (evidence.load[unit] <= 0) continue;
    // Integer multiplies fill one half of the FMA pipe, and make its load look higher than the arithmetic is.
    const double load = unit == Unit::kFma ? inputs.get<kFmaActivity>().value_or(0) / 100 : evidence.load[unit];
    const double nearness = evidence.nearness(unit) * load / evidence.load[unit];
    if (nearness > nearest.nearness) nearest = {unit, load, nearness};
  }
  return nearest;
}

std::vector<Rule> limiter_rules() {
  return {
      {"at-memory-roof", Audience::kCallers, "DRAM moves the kernel's data about as fast as it can", at_memory_roof},
      {"at-compute-roof", Audience::kCallers, "A pipe does the kernel's arithmetic about as fast as it can",
       at_compute_roof},
      {"short-kernel", Audience::kCallers, "Much of the kernel's time is what any launch takes", short_kernel},
      {"busy-unit", Audience::kCallers, "One unit is the limit, but is not shown to be at its roof", busy_unit},
      {"latency-bound", Audience::kCallers, "No unit is busy, because warps wait", latency_bound},
      {"none-seen-busy", Audience::kCallers, "None of the few units that were counted is busy", none_seen_busy},
      {"dominant-stall", Audience::kAuthors, "One stall reason takes much of the warps' time", dominant_stall},
      {"clock-fell", Audience::kCallers, "The SMs ran well below their highest clock", clock_fell},
      {"passes-disagree", Audience::kCallers, "A ratio came out above 100%, and is withheld", passes_disagree},
      {"no-value", Audience::kCallers, "The GPU gave no value for a metric that was collected", no_value},
  };
}

}  // namespace warpscope
