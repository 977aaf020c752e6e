#include "analysis/rules/time_model.h"

#include "analysis/rules/rule.h"

namespace warpscope {
namespace {

double nearest_of(const Evidence& evidence, std::initializer_list<Unit> units) {
  double nearest = 0;
  for (const Unit unit : units) nearest = std::max(nearest, evidence.nearness(unit));
  return nearest;
}

std::optional<double> waits_for_global(const Evidence& evidence) {
  return evidence.share_in({"long_scoreboard", "lg_throttle", "drain", kAsyncCopyWait});
}

}  // namespace

double gain_from(const Evidence& evidence, const Fix& fix) {
  // What a bus carries varies from host to host, so one that is busy is taken to be full.
  const double on_bus = evidence.bus_load >= kBusy ? 1 : evidence.bus_load;
  double left = std::max(1 - fix.warp_time, fix.frees_bus ? 0 : on_bus);
  for (std::size_t index = 0; index < kUnitCount; ++index) {
    const auto unit = static_cast<Unit>(index);
    left = std::max(left, evidence.nearness(unit) * (1 - (fix.relief.contains(unit) ? fix.relief.at(unit) : 0)));
  }
  // Where only the two throughputs are known, nothing says which of their parts a change relieves.
  if (fix.relief.empty()) left = std::max(left, evidence.load.highest());
  return std::clamp(1 - left, 0.0, 1.0) * (1 - evidence.fixed_share);
}

Finding with_gain(Finding finding, const Evidence& evidence, const Fix& fix) {
  constexpr double kLargelyWaste = 0.2;
  finding.gain = gain_from(evidence, fix);
  finding.gain_is_local = !evidence.load.complete();
  for (const auto& [unit, share] : fix.relief) {
    if (share >= kLargelyWaste) finding.wastes.push_back(unit);
  }
  return finding;
}

std::map<Unit, double> relief_of(std::initializer_list<Unit> units, double share) {
  std::map<Unit, double> relief;
  for (const Unit unit : units) relief[unit] = share;
  return relief;
}

// Once that path is busy, its queues fill, and hold up shared memory's instructions too.
double exposure_to_global(const Evidence& evidence) {
  const double nearest = nearest_of(evidence, {Unit::kL1, Unit::kL2, Unit::kDram});
  const std::optional<double> waits = waits_for_global(evidence);
  return waits ? *waits + nearest * evidence.share_in({"mio_throttle", "short_scoreboard"}).value_or(0) : nearest;
}

double exposure_to_shared(const Evidence& evidence) {
  return evidence.share_in({"short_scoreboard", "mio_throttle"}).value_or(evidence.nearness(Unit::kL1));
}

// Where a pipe is nearly full, the waits for memory are hidden behind it.
double exposure_to_arithmetic(const Evidence& evidence) {
  const double nearest = nearest_of(evidence, {Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial});
  return std::max(nearest, 1 - waits_for_global(evidence).value_or(1));
}

}  // namespace warpscope
