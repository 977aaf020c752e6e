// Rules that say what limits a kernel, whatever the cause.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/metrics/stalls.h"
#include "analysis/quantity.h"
#include "analysis/rules/waste.h"

namespace warpscope {
namespace {

// Refresh, and turning between reads and writes, keep even a plain copy well below the peak of DRAM.
bool is_saturated(const Load& load) { return load[load.busiest()] >= (load.busiest() == Unit::kDram ? 0.7 : 0.8); }

// Only per-instruction counts can show that these units' work is needed.
bool is_proven_useful(const Evidence& evidence) {
  const Unit unit = evidence.load.busiest();
  if (unit == Unit::kL1 || unit == Unit::kL2 || unit == Unit::kSpecial)
    return evidence.has_counts() && evidence.source->has_sass;
  return evidence.load.complete() || unit == Unit::kTensor;
}

std::optional<Finding> at_roof(const Evidence& evidence, bool of_memory, std::string_view advice) {
  const Unit unit = evidence.load.busiest();
  if (is_memory(unit) != of_memory || !is_saturated(evidence.load) || !is_proven_useful(evidence)) return std::nullopt;
  return Finding{.rank = Rank::kRoof,
                 .headline = fmt::format("At the roof of {}", name_of(unit)),
                 .message = fmt::format("The kernel keeps {} at {} of peak, so tuning has little left to gain. {}",
                                        name_of(unit), say_percent(evidence.load[unit]), advice)};
}

std::optional<Finding> at_memory_roof(const Evidence& evidence) {
  return at_roof(evidence, true,
                 "Only moving fewer bytes would help: fuse it with its neighbours, or use a narrower type.");
}

std::optional<Finding> at_compute_roof(const Evidence& evidence) {
  return at_roof(evidence, false, "Only doing less would help: a cheaper algorithm, or a narrower type.");
}

std::optional<Finding> busy_unit(const Evidence& evidence) {
  const Load& load = evidence.load;
  const Unit unit = load.busiest();
  if (load[unit] < kBusy || (is_saturated(load) && is_proven_useful(evidence))) return std::nullopt;
  const bool could_be_waste = !is_proven_useful(evidence);
  return Finding{
      .rank = Rank::kSymptom,
      .headline = fmt::format("Mostly limited by {}", name_of(unit)),
      .message = fmt::format("The busiest unit is {}, at {} of peak. {}", name_of(unit), say_percent(load[unit]),
                             could_be_waste ? "These counters cannot show whether all of that work is needed."
                                            : "Giving it less to do will gain more than hiding latency."),
      .gain = could_be_waste ? std::nullopt : std::optional(load.headroom()),
      .gain_is_local = true,
      .wants_source = could_be_waste && evidence.source == nullptr};
}

std::optional<Finding> latency_bound(const Evidence& evidence) {
  const Load& load = evidence.load;
  // L2's throughput has parts that the memory throughput lacks.
  const bool knows_l2 = evidence.view["lts__throughput.avg.pct_of_peak_sustained_elapsed"].has_value();
  if (!load.compute || !load.memory || !knows_l2 || load.highest() >= kBusy) return std::nullopt;
  return Finding{.rank = Rank::kSymptom,
                 .headline = "Bound by latency",
                 .message = fmt::format(
                     "Compute is at {} of peak and memory at {}, so warps mostly wait. Keep more work in flight: "
                     "more warps, or more independent loads and arithmetic in each thread.",
                     say_percent(*load.compute), say_percent(*load.memory)),
                 .gain = load.headroom(),
                 .gain_is_local = true,
                 .wants_source = evidence.source == nullptr};
}

std::optional<Finding> dominant_stall(const Evidence& evidence) {
  constexpr std::uint64_t kFewestSamples = 100;
  const bool sampled = evidence.source != nullptr && evidence.source->sum.samples >= kFewestSamples;
  const StallShares shares = sampled ? shares_of(evidence.source->sum.stalls) : counted_stall_shares(evidence.view);
  if (shares.empty() || shares[0].second < 0.3 || is_saturated(evidence.load)) return std::nullopt;
  const std::string& reason = shares[0].first;
  const StallMeaning meaning = meaning_of(reason);
  if (meaning.remedy.empty()) return std::nullopt;
  const Waste waste = !sampled ? Waste{} : locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    return each.blamed_stalls.contains(reason) ? static_cast<double>(each.blamed_stalls.at(reason)) : 0;
  });
  return Finding{
      .rank = Rank::kSymptom,
      .headline = fmt::format("Stalled: {}", meaning.words),
      .message = fmt::format("Warps spend {} of their time in one state: {} ({}).{} {}", say_percent(shares[0].second),
                             meaning.words, reason,
                             waste.worst != nullptr ? " " + waste.place + " causes most of it." : "", meaning.remedy),
      .gain = std::min(shares[0].second, evidence.load.headroom()),
      .gain_is_local = true,
      .line = waste.line};
}

std::optional<Finding> passes_disagree(const Evidence& evidence) {
  std::string listed;
  for (const auto& [name, value] : evidence.view.impossible_values()) {
    listed += fmt::format("{}{} came out as {:.2f}%", listed.empty() ? "" : ", ", name, value);
  }
  if (listed.empty()) return std::nullopt;
  return Finding{.rank = Rank::kCaveat,
                 .message = listed +
                            ". A ratio's parts are counted in different passes, and these runs of the kernel differed, "
                            "so it is shown as n/a."};
}

std::optional<Finding> no_value(const Evidence& evidence) {
  const LaunchView& view = evidence.view;
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < view.launch.values.size(); ++index) {
    if (std::isnan(view.launch.values[index])) names.push_back(view.profile.metrics()[index].name);
  }
  if (names.empty() || view.launch.not_measured) return std::nullopt;
  const std::size_t listed = std::min<std::size_t>(names.size(), 6);
  return Finding{
      .rank = Rank::kCaveat,
      .message = fmt::format(
          "This GPU gave no value for {}{}. The unit may be absent, turned off, or hidden by a virtual machine.",
          fmt::join(std::span(names).first(listed), ", "), listed < names.size() ? " and others" : "")};
}

constexpr Rule kRules[] = {
    {"at-memory-roof", "A level of memory is saturated with useful work", at_memory_roof},
    {"at-compute-roof", "An arithmetic pipe is saturated with useful work", at_compute_roof},
    {"busy-unit", "One unit is the limit, but is not shown to be at its roof", busy_unit},
    {"latency-bound", "No unit is busy, because warps wait", latency_bound},
    {"dominant-stall", "One stall reason takes much of the warps' time", dominant_stall},
    {"passes-disagree", "A ratio came out above 100%, and is withheld", passes_disagree},
    {"no-value", "The GPU gave no value for a metric that was collected", no_value},
};

}  // namespace

std::span<const Rule> limiter_rules() { return kRules; }

}  // namespace warpscope
