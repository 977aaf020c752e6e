#include "analysis/rules/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/quantity.h"

namespace warpscope {
namespace {

constexpr double kLeastGain = 0.05;

// Whichever of bandwidth and arithmetic is nearer its peak.
std::string rate_against_peak(const Evidence& evidence, std::string_view headline) {
  std::string words;
  double best = -1;
  const auto offer = [&](double rate, double peak, std::string_view unit, std::string_view what) {
    if (rate / peak <= best) return;
    best = rate / peak;
    words = fmt::format("{}, {} of the {} {} peak", say_amount(rate, unit), say_percent(best), say_amount(peak, unit),
                        what);
  };
  if (const std::optional<Bandwidth> dram = dram_bandwidth(evidence.view))
    offer(dram->bytes_per_second, dram->peak, "B/s", "DRAM");
  for (const Roofline& roofline : evidence.rooflines) {
    // A trace of arithmetic, such as constants moved by FP16 instructions, says nothing of a kernel.
    if (roofline.flops_per_second >= roofline.peak / 200)
      offer(roofline.flops_per_second, roofline.peak, "FLOP/s", roofline.name);
  }

  const Unit unit = evidence.load.busiest();
  if (unit == Unit::kDram || evidence.load[unit] < std::max(best + 0.1, kBusy / 2)) return words;
  return fmt::format("{}{} of peak{}{}", headline.ends_with(name_of(unit)) ? "" : fmt::format("{} at ", name_of(unit)),
                     say_percent(evidence.load[unit]), words.empty() ? "" : "; ", words);
}

std::string verdict_of(const Evidence& evidence, const std::vector<Finding>& findings) {
  const Reason& missing = evidence.view.launch.not_measured;
  const bool has_lead = !findings.empty() && findings.front().rank < Rank::kMinor;
  const std::string rate = rate_against_peak(evidence, has_lead ? findings.front().headline : "");
  if (!has_lead && rate.empty()) return missing ? "Not measured" : "";
  std::string verdict = evidence.load.complete() ? "Nothing stands out" : "Too few counters to judge";
  if (has_lead) verdict = findings.front().headline;
  if (const std::optional<SourceLine> line = has_lead ? findings.front().line : std::nullopt) {
    verdict += fmt::format(" ({}:{})", file_name_of(*line), line->line);
  }
  return rate.empty() ? verdict : verdict + ": " + rate;
}

// A unit that is saturated with waste is not at a roof. Beside a true roof, other faults matter little.
void weigh_against_roof(std::vector<Finding>& findings, Unit busiest) {
  const auto is_roof = [](const Finding& finding) { return finding.rank == Rank::kRoof; };
  const auto wastes_busiest = [&](const Finding& finding) {
    return finding.rank == Rank::kCause && std::ranges::count(finding.wastes, busiest) > 0;
  };
  if (std::ranges::any_of(findings, wastes_busiest)) {
    std::erase_if(findings, [&](const Finding& finding) { return is_roof(finding) || finding.rule == "busy-unit"; });
  }
  if (std::ranges::none_of(findings, is_roof)) return;
  for (Finding& finding : findings) {
    const bool lifts_roof = finding.rule == "tensor-cores-unused";
    if (!lifts_roof && (finding.rank == Rank::kCause || finding.rank == Rank::kSymptom)) finding.rank = Rank::kMinor;
  }
}

}  // namespace

std::vector<Rule> all_rules() {
  std::vector<Rule> rules;
  for (const auto group : {launch_rules(), memory_rules(), compute_rules(), limiter_rules()}) {
    rules.insert(rules.end(), group.begin(), group.end());
  }
  return rules;
}

Advice advise(const Evidence& evidence, const std::string& deeper_command) {
  static const std::vector<Rule> kRules = all_rules();
  std::vector<Finding> findings;
  for (const Rule& rule : kRules) {
    std::optional<Finding> finding = rule.check(evidence);
    if (!finding) continue;
    finding->rule = rule.name;
    if (finding->gain) finding->gain = std::clamp(*finding->gain, 0.0, 0.99);
    if (finding->rank == Rank::kCause && finding->gain.value_or(1) < kLeastGain) finding->rank = Rank::kMinor;
    findings.push_back(std::move(*finding));
  }
  weigh_against_roof(findings, evidence.load.busiest());
  std::ranges::stable_sort(findings, {},
                           [](const Finding& each) { return std::pair(each.rank, -each.gain.value_or(0)); });

  const auto first_to_ask = std::ranges::find_if(findings, &Finding::wants_source);
  if (first_to_ask != findings.end() && !deeper_command.empty())
    first_to_ask->message += "\nTo find the line: " + deeper_command;
  return {verdict_of(evidence, findings), std::move(findings)};
}

}  // namespace warpscope
