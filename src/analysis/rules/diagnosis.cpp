#include "analysis/rules/diagnosis.h"

#include <utility>

namespace warpscope {
namespace {

constexpr double kLeastGain = 0.1;
constexpr double kMostGain = 0.99;

std::optional<Verdict::Rate> nearest_rate(const Evidence& evidence) {
  // A trace of arithmetic, such as constants moved by FP16 instructions, says nothing of a kernel.
  constexpr double kTraceDivisor = 200;
  std::optional<Verdict::Rate> nearest;
  if (evidence.dram) nearest = Verdict::Rate{evidence.dram->bytes_per_second, evidence.dram->peak};
  for (const Roofline& roofline : evidence.rooflines) {
    if (roofline.flops_per_second < roofline.peak / kTraceDivisor) continue;
    // The little that a matrix product does on the other pipes is not its rate.
    if (evidence.load.uses_tensor_cores() && !roofline.name.starts_with("Tensor")) continue;
    if (!nearest || roofline.flops_per_second / roofline.peak > nearest->achieved / nearest->peak) {
      nearest = Verdict::Rate{roofline.flops_per_second, roofline.peak, roofline.name};
    }
  }
  // Without the counters of each type's operations, the pipe's activity gives the rate.
  const auto is_of_tensor = [](const Roofline& roofline) { return roofline.name.starts_with("Tensor"); };
  if (evidence.tensor && std::ranges::none_of(evidence.rooflines, is_of_tensor)) {
    const Verdict::Rate rate{evidence.tensor->share_of_peak * evidence.tensor->peak, evidence.tensor->peak,
                             "16-bit tensor", true};
    if (!nearest || rate.achieved / rate.peak > nearest->achieved / nearest->peak) nearest = rate;
  }
  return nearest;
}

bool can_act(Author author, Audience audience) {
  if (audience == Audience::kOnlyLibraryUsers) return author == Author::kLibrary;
  if (author == Author::kTriton) return audience >= Audience::kAuthors;
  if (author == Author::kFramework) return audience >= Audience::kAuthorsAndFrameworkUsers;
  return author == Author::kCuda || audience == Audience::kCallers;
}

// In a short kernel, estimates differ more from launch to launch than from each other. So none leads but those that
// would do away with launches.
bool is_minor(const Finding& finding, const Evidence& evidence) {
  if (evidence.is_short() && !finding.is<SmallGrid>() && !finding.is<LayoutConversion>()) return true;
  return rounded_gain(finding.gain.value_or(1)) < kLeastGain;
}

Verdict verdict_of(const Evidence& evidence, const std::vector<Finding>& findings) {
  constexpr double kClearlyBusier = 0.1;
  Verdict verdict{.rate = nearest_rate(evidence)};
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
void weigh_against_roof(std::vector<Finding>& findings) {
  const auto roof = std::ranges::find(findings, Rank::kRoof, &Finding::rank);
  if (roof == findings.end()) return;
  const Unit unit = std::get<AtRoof>(roof->facts).work.unit;
  const auto wastes_it = [&](const Finding& finding) {
    return finding.rank == Rank::kCause && std::ranges::count(finding.wastes, unit) > 0;
  };
  if (std::ranges::any_of(findings, wastes_it)) {
    findings.erase(roof);
    return;
  }
  for (Finding& finding : findings) {
    const bool lifts_roof = finding.is<TensorCoresUnused>() && unit != Unit::kDram;
    if (!lifts_roof && (finding.rank == Rank::kCause || finding.rank == Rank::kSymptom)) finding.rank = Rank::kMinor;
  }
}

// A change that keeps the grid cannot take the kernel below the time that its blocks take to start.
void bound_by_block_starts(std::vector<Finding>& findings, const Evidence& evidence) {
  const auto tiny = std::ranges::find_if(findings, &Finding::is<TinyBlocks>);
  if (tiny == findings.end()) return;
  const double most = std::max(0.0, 1 - std::get<TinyBlocks>(tiny->facts).starts_ns / evidence.duration_ns.value_or(1));
  for (Finding& finding : findings) {
    if (finding.gain && !finding.is<TinyBlocks>()) finding.gain = std::min(*finding.gain, most);
  }
}

// Where one finding names the cause of what another only sees, the other's remedy would miss it.
void drop_explained(std::vector<Finding>& findings) {
  constexpr std::pair<std::string_view, std::string_view> kExplains[] = {{"serial-tail", "imbalance"},
                                                                         {"atomic-contention", "many-atomics"},
                                                                         {"many-atomics", "narrow-loads"},
                                                                         {"masked-lanes", "low-occupancy"}};
  for (const auto& pair : kExplains) {
    const auto is_cause = [&](const Finding& each) { return each.rule == pair.first && each.rank == Rank::kCause; };
    if (std::ranges::any_of(findings, is_cause))
      std::erase_if(findings, [&](const Finding& each) { return each.rule == pair.second; });
  }
}

void rank_by_gain(Finding& finding, const Evidence& evidence) {
  if (finding.gain) finding.gain = std::clamp(*finding.gain, 0.0, kMostGain);
  if (finding.rank == Rank::kCause && is_minor(finding, evidence)) finding.rank = Rank::kMinor;
  if (finding.gain && rounded_gain(*finding.gain) == 0) {
    finding.gain.reset();
    // Without its estimate it would pass for a symptom of the whole kernel, and lead.
    if (finding.rank == Rank::kSymptom) finding.rank = Rank::kMinor;
  }
}

}  // namespace

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules;
    for (const auto group : {library_rules, launch_rules, memory_rules, compute_rules, reuse_rules,
                             needless_access_rules, overlap_rules, limiter_rules})
      std::ranges::move(group(), std::back_inserter(rules));
    return rules;
  }();
  return kRules;
}

Diagnosis diagnose(const LaunchView& view, const SourceProfile* source, std::span<const Roofline> rooflines) {
  // Its counters would tell what its neighbours in time did, so only its name and its shape are judged.
  if (view.launch.precision == Precision::kRough) {
    Launch uncounted = view.launch;
    uncounted.values.clear();
    uncounted.precision = Precision::kFirm;
    return diagnose(LaunchView(view.profile, uncounted), source, {});
  }
  const Evidence evidence(view, source, rooflines);
  std::vector<Finding> findings;
  for (const Rule& rule : all_rules()) {
    std::optional<Finding> finding =
        can_act(evidence.author, rule.audience) ? rule.check(evidence, view) : std::nullopt;
    if (!finding) continue;
    finding->rule = rule.name;
    finding->author = evidence.author;
    findings.push_back(std::move(*finding));
  }
  bound_by_block_starts(findings, evidence);
  for (Finding& finding : findings) rank_by_gain(finding, evidence);
  drop_explained(findings);
  weigh_against_roof(findings);
  // These two show no waste, only a way to gain time.
  std::erase_if(findings, [](const Finding& each) {
    return each.rank == Rank::kMinor && (each.is<NarrowLoads>() || each.is<ShallowPipeline>());
  });
  // Symptoms keep the order of their rules, with those about one resource last.
  std::ranges::stable_sort(findings, {}, [](const Finding& each) {
    const bool is_symptom = each.rank == Rank::kSymptom;
    return std::tuple(each.rank, is_symptom && each.gain, is_symptom ? 0 : -each.gain.value_or(0));
  });

  // One deeper run serves all findings, and helps only a kernel that can be measured.
  bool may_ask = evidence.is_kernel && !evidence.launch.not_measured && evidence.author <= Author::kTriton;
  for (Finding& finding : findings) {
    finding.wants_source = finding.wants_source && std::exchange(may_ask, false);
  }
  std::optional<Floor> floor = floor_of(evidence, view, findings);
  return {verdict_of(evidence, findings), std::move(findings), std::move(floor)};
}

}  // namespace warpscope
