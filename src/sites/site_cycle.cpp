#include "sites/site_cycle.h"

#include <algorithm>
#include <span>

namespace warpscope {
namespace {

// For each distance, how many of the latest launches equal the one that came this much earlier. It is the Z algorithm,
// run from the end.
std::vector<std::size_t> repeats_by_distance(std::span<const SiteCycle::Launch> launches) {
  const std::size_t count = launches.size();
  const auto from_end = [&](std::size_t back) { return launches[count - 1 - back]; };
  std::vector<std::size_t> repeats(count);
  std::size_t furthest = 0;  // The distance whose repeats reach furthest back.
  for (std::size_t distance = 1; distance < count; ++distance) {
    const std::size_t reach = furthest + repeats[furthest];
    std::size_t& length = repeats[distance];
    if (distance < reach) length = std::min(reach - distance, repeats[distance - furthest]);
    while (distance + length < count && from_end(length) == from_end(distance + length)) ++length;
    if (distance + length > reach) furthest = distance;
  }
  return repeats;
}

// The layers of one pass repeat too. But a backward launch has its line from its forward operator, which must be seen.
bool is_whole_step(std::span<const SiteCycle::Launch> cycle) {
  const auto has = [&](SiteCycle::Pass pass) { return std::ranges::count(cycle, pass, &SiteCycle::Launch::pass) > 0; };
  return has(SiteCycle::Pass::kForward) == has(SiteCycle::Pass::kBackward);
}

}  // namespace

void SiteCycle::search() {
  const std::vector<std::size_t> repeats = repeats_by_distance(history_);
  std::size_t length = 0;
  std::size_t covered = fewest_launches_ - 1;
  for (std::size_t distance = 1; distance < repeats.size(); ++distance) {
    if (repeats[distance] < distance || distance + repeats[distance] <= covered) continue;
    length = distance;
    covered = distance + repeats[distance];
  }
  const std::span<const Launch> latest = std::span(history_).last(length);
  if (!is_whole_step(latest)) return;
  cycle_.assign(latest.begin(), latest.end());
  place_ = 0;
}

void SiteCycle::note(const Launch& launch) {
  constexpr std::size_t kLongestHistory = std::size_t{1} << 17U;
  constexpr std::size_t kGrowthDivisor = 16;
  if (is_found() && cycle_[place_] != launch) cycle_.clear();
  if (is_found()) place_ = (place_ + 1) % cycle_.size();

  if (history_.size() == kLongestHistory) {
    history_.erase(history_.begin(), history_.begin() + kLongestHistory / 2);
    next_search_ = 0;
  }
  history_.push_back(launch);
  if (is_found() || history_.size() < std::max(next_search_, fewest_launches_)) return;
  next_search_ = history_.size() + history_.size() / kGrowthDivisor;
  search();
}

std::optional<CallSiteId> SiteCycle::follow(std::uint64_t signature) {
  constexpr std::size_t kRiseAfterLeaving = 4;
  history_.clear();
  next_search_ = 0;
  if (!is_found()) return std::nullopt;
  const Launch expected = cycle_[place_];
  if (expected.signature == signature) {
    place_ = (place_ + 1) % cycle_.size();
    return expected.site;
  }
  fewest_launches_ = kRiseAfterLeaving * std::max(fewest_launches_, cycle_.size());
  cycle_.clear();
  return std::nullopt;
}

void SiteCycle::forget() {
  history_.clear();
  next_search_ = 0;
  cycle_.clear();
}

}  // namespace warpscope
