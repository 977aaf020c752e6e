#include "analysis/rules/advice.h"

#include <utility>

namespace warpscope {
namespace {

constexpr double kLeastGain = 0.05;
constexpr double kMostGain = 0.99;

std::optional<Verdict::Rate> nearest_rate(const Evidence& evidence, std::span<const Roofline> rooflines) {
  // A trace of arithmetic, such as constants moved by FP16 instructions, says nothing of a kernel.
  constexpr double kTraceDivisor = 200;
  std::optional<Verdict::Rate> nearest;
  if (evidence.dram) nearest = Verdict::Rate{evidence.dram->bytes_per_second, evidence.dram->peak};
  for (const Roofline& roofline : rooflines) {
    if (roofline.flops_per_second < roofline.peak / kTraceDivisor) continue;
    // The little that a matrix product does on the other pipes is not its rate.
    if (evidence.load.uses_tensor_cores() && !roofline.name.starts_with("Tensor")) continue;
    if (!nearest || roofline.flops_per_second / roofline.peak > nearest->achieved / nearest->peak) {
      nearest = Verdict::Rate{roofline.flops_per_second, roofline.peak, roofline.name};
    }
  }
  return nearest;
}

Verdict verdict_of(const Evidence& evidence, std::span<const Roofline> rooflines,
                   const std::vector<Finding>& findings) {
  constexpr double kClearlyBusier = 0.1;
  Verdict verdict{.rate = nearest_rate(evidence, rooflines)};
  const Unit unit = evidence.load.busiest();
  const double shown_by_rate = verdict.rate ? verdict.rate->achieved / verdict.rate->peak : 0;
  if (unit != Unit::kDram && evidence.load[unit] >= std::max(shown_by_rate + kClearlyBusier, kBusy / 2)) {
    verdict.busiest = UnitLoad{unit, evidence.load[unit]};
  }

  if (!findings.empty() && findings.front().rank < Rank::kMinor) {
    verdict.kind = Verdict::Kind::kFinding;
    verdict.lead = findings.front();
  } else if (verdict.rate || verdict.busiest) {
    verdict.kind = evidence.load.complete() ? Verdict::Kind::kNothingStandsOut : Verdict::Kind::kTooFewCounters;
  } else if (evidence.launch.not_measured) {
    verdict.kind = Verdict::Kind::kNotMeasured;
  }
  return verdict;
}

// A unit that is saturated with waste is not at a roof. Beside a true roof, other faults matter little.
void weigh_against_roof(std::vector<Finding>& findings, Unit busiest) {
  const auto is_roof = [](const Finding& finding) { return finding.rank == Rank::kRoof; };
  const auto wastes_busiest = [&](const Finding& finding) {
    return finding.rank == Rank::kCause && std::ranges::count(finding.wastes, busiest) > 0;
  };
  if (std::ranges::any_of(findings, wastes_busiest)) {
    std::erase_if(findings, [&](const Finding& finding) { return is_roof(finding) || finding.is<BusyUnit>(); });
  }
  if (std::ranges::none_of(findings, is_roof)) return;
  for (Finding& finding : findings) {
    const bool lifts_roof = finding.is<TensorCoresUnused>();
    if (!lifts_roof && (finding.rank == Rank::kCause || finding.rank == Rank::kSymptom)) finding.rank = Rank::kMinor;
  }
}

}  // namespace

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules;
    for (const auto group : {launch_rules, memory_rules, compute_rules, limiter_rules})
      std::ranges::move(group(), std::back_inserter(rules));
    return rules;
  }();
  return kRules;
}

Advice advise(const LaunchView& view, const SourceProfile* source, std::span<const Roofline> rooflines) {
  const Evidence evidence(view, source);
  std::vector<Finding> findings;
  for (const Rule& rule : all_rules()) {
    std::optional<Finding> finding = rule.check(evidence, view);
    if (!finding) continue;
    finding->rule = rule.name;
    if (finding->gain) finding->gain = std::clamp(*finding->gain, 0.0, kMostGain);
    if (finding->rank == Rank::kCause && finding->gain.value_or(1) < kLeastGain) finding->rank = Rank::kMinor;
    findings.push_back(std::move(*finding));
  }
  weigh_against_roof(findings, evidence.load.busiest());
  std::ranges::stable_sort(findings, {},
                           [](const Finding& each) { return std::pair(each.rank, -each.gain.value_or(0)); });

  // One deeper run serves all findings, and helps only a kernel that can be measured.
  bool may_ask = evidence.is_kernel && !evidence.launch.not_measured;
  for (Finding& finding : findings) {
    finding.wants_source = finding.wants_source && std::exchange(may_ask, false);
  }
  return {verdict_of(evidence, rooflines, findings), std::move(findings)};
}

}  // namespace warpscope
