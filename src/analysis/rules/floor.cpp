#include "analysis/rules/floor.h"

#include <algorithm>

namespace warpscope {
namespace {

std::vector<Floor::Place> costliest_places(const SourceProfile& source) {
  constexpr std::size_t kMostPlaces = 3;
  constexpr double kLeastShare = 0.1;
  std::map<SourceLine, Stalls> by_line;
  for (const InstructionProfile& each : source.instructions) {
    if (!each.line) continue;
    for (const auto& [reason, samples] : each.blamed_stalls) by_line[*each.line][reason] += samples;
  }
  std::vector<Floor::Place> places;
  for (const LineProfile& line : source.lines) {
    if (source.share(line.blamed) >= kLeastShare && by_line.contains(line.line))
      places.push_back({line.line, source.share(line.blamed), shares_of(by_line.at(line.line)).front().first});
  }
  std::ranges::stable_sort(places, std::greater{}, &Floor::Place::share);
  places.resize(std::min(kMostPlaces, places.size()));
  return places;
}

bool is_wasted(Unit unit, std::span<const Finding> findings) {
  return std::ranges::any_of(findings,
                             [&](const Finding& finding) { return std::ranges::count(finding.wastes, unit) > 0; });
}

// How near some needed work comes to the rate that a kernel can reach.
struct Need {
  double nearness = 0;
  std::optional<std::string> arithmetic;
};

// Counts leave out the integer work of the FMA pipe, and the traffic of spills and of scattered accesses.
Need need_by_counts(const Evidence& evidence, std::span<const Finding> findings) {
  // A tensor kernel's bulk copies are not among the counted sectors.
  const double ideal_bytes =
      evidence.tensor ? HUGE_VAL : kSectorBytes * static_cast<double>(evidence.source->sum.counts.ideal_global_sectors);
  Need need{evidence.nearness(Unit::kDram) * std::min(1.0, quotient(ideal_bytes, evidence.dram_bytes()).value_or(0))};
  for (const Roofline& roofline : evidence.rooflines) {
    if (roofline.name.starts_with("FP64") && is_wasted(Unit::kFp64, findings)) continue;
    const double nearness = roofline.flops_per_second / roofline.peak / kReachOfPipes / (1 - evidence.fixed_share);
    if (nearness > need.nearness) need = {std::min(1.0, nearness), roofline.name};
  }
  return need;
}

// Without counts, only the load of DRAM is known to be needed work, and it is a floor only if no pipe is nearer its
// own.
std::optional<Need> need_by_loads(const Evidence& evidence, const LaunchView& view, std::span<const Finding> findings) {
  const NeededWork work = needed_work(evidence, Inputs<Metric::kFmaActivity>(view));
  const bool is_all_needed = !is_wasted(Unit::kDram, findings) && !is_wasted(Unit::kL2, findings);
  return work.unit == Unit::kDram && is_all_needed ? std::optional(Need{work.nearness}) : std::nullopt;
}

}  // namespace

std::optional<Floor> floor_of(const Evidence& evidence, const LaunchView& view, std::span<const Finding> findings) {
  // A kernel with no floating-point work has no roofline, so it is the section that tells whether they were counted.
  const bool has_rooflines = std::ranges::count(evidence.profile.settings.sections, "SpeedOfLight_RooflineChart") > 0;
  if (!evidence.load.complete() || !evidence.duration_ns || evidence.is_short()) return std::nullopt;
  const std::optional<Need> need = evidence.has_counts() && has_rooflines ? need_by_counts(evidence, findings)
                                                                          : need_by_loads(evidence, view, findings);
  if (!need) return std::nullopt;
  double share = evidence.fixed_share + (1 - evidence.fixed_share) * need->nearness;
  // A change can move the work to a faster pipe, such as the tensor cores.
  for (const Finding& finding : findings) share = std::min(share, 1 - finding.gain.value_or(0));
  const bool is_at_roof = std::ranges::count(findings, Rank::kRoof, &Finding::rank) > 0;
  return Floor{share * *evidence.duration_ns, *evidence.duration_ns, need->arithmetic,
               evidence.is_sampled && !is_at_roof ? costliest_places(*evidence.source) : std::vector<Floor::Place>{}};
}

}  // namespace warpscope
