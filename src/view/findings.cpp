#include "view/findings.h"

#include <fmt/format.h>

#include "view/commands.h"
#include "view/phrases.h"
#include "view/quantity.h"
#include "view/stall_words.h"
#include "view/values.h"

namespace warpscope::view {
namespace {

std::string_view tag_of(Rank rank) {
  if (rank == Rank::kWarning || rank == Rank::kCaveat) return "WRN";
  return rank == Rank::kRoof ? "INF" : "OPT";
}

std::string rate_in_words(const Verdict::Rate& rate) {
  const std::string_view unit = rate.arithmetic ? "FLOP/s" : "B/s";
  return fmt::format("{}{}, {} of the {} {} peak", rate.is_estimate ? "about " : "", say_amount(rate.achieved, unit),
                     say_percent(rate.achieved / rate.peak), say_amount(rate.peak, unit),
                     rate.arithmetic.value_or("DRAM"));
}

std::string headline_of(const Verdict& verdict) {
  if (verdict.lead) return phrase(*verdict.lead).headline;
  if (verdict.kind == Verdict::Kind::kNotMeasured) return "Not measured";
  if (verdict.kind == Verdict::Kind::kTooFewCounters) return "Too few counters to judge";
  return verdict.kind == Verdict::Kind::kNothingStandsOut ? "Nothing stands out" : "";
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

std::vector<FindingText> findings_of(const Analysis& analysis) {
  std::vector<FindingText> texts;
  for (const Finding& finding : analysis.diagnosis.findings) {
    std::string message = phrase(finding).message;
    if (finding.wants_source) {
      message += "\nTo find the line: " + deeper_command(analysis);
    }
    texts.push_back(
        {finding.rule, tag_of(finding.rank), std::move(message), finding.gain, finding.gain_is_local, finding.line});
  }
  return texts;
}

std::string words_of(const Verdict& verdict) {
  const std::string headline = headline_of(verdict);
  std::vector<std::string> figures;
  if (verdict.busiest) {
    const std::string_view unit = name_of(verdict.busiest->unit);
    const std::string subject = headline.ends_with(unit) ? "" : fmt::format("{} at ", unit);
    figures.push_back(subject + say_percent(verdict.busiest->load) + " of peak");
  }
  if (verdict.rate) figures.push_back(rate_in_words(*verdict.rate));

  std::string words = headline;
  if (verdict.lead && verdict.lead->line) words += " (" + place_of(verdict.lead->line) + ")";
  if (!figures.empty()) words += fmt::format(": {}", fmt::join(figures, "; "));
  return words;
}

std::vector<std::string> sentences_on(const std::optional<Floor>& floor) {
  if (!floor) return {};
  std::vector<std::string> sentences = {
      fmt::format("Floor: {}, set by {}. The kernel takes {:.1f} times that.", say_time(floor->time_ns),
                  floor->arithmetic ? "its " + *floor->arithmetic + " arithmetic" : "its traffic through DRAM",
                  floor->duration_ns / floor->time_ns)};
  std::vector<std::string> places;
  for (const Floor::Place& place : floor->places)
    places.push_back(
        fmt::format("{} to {} ({})", say_percent(place.share), place_of(place.line), meaning_of(place.reason).words));
  if (!places.empty()) sentences.push_back(fmt::format("The warps' time goes: {}.", fmt::join(places, ", ")));
  return sentences;
}

}  // namespace warpscope::view
