#include "analysis/totals/kinds.h"

namespace warpscope {
namespace {
using Launches = std::vector<const Launch*>;

std::uint64_t count_of(const Launches& launches) {
  std::uint64_t count = 0;
  for (const Launch* launch : launches) count += launch->stands_for;
  return count;
}

// An argument that hardly ever has the same value twice is a counter or an offset, not a size.
bool are_sizes(const std::map<std::uint64_t, Launches>& by_scalars, std::uint64_t launches) {
  constexpr std::size_t kMostSizes = 16;
  return by_scalars.size() <= kMostSizes && launches >= 2 * by_scalars.size();
}

// A few stray launches, such as a cold first one, neither make a cluster nor join two.
std::vector<Launches> split_by_time(Launches launches) {
  constexpr std::uint64_t kStraysDivisor = 100;
  std::ranges::stable_sort(launches, {}, &Launch::mean_time_ns);
  std::vector<std::uint64_t> ends;  // The count of launches up to the end of each row.
  for (const Launch* launch : launches) ends.push_back((ends.empty() ? 0 : ends.back()) + launch->stands_for);
  const auto time_at = [&](std::uint64_t place) {
    return launches[std::ranges::upper_bound(ends, place) - ends.begin()]->mean_time_ns();
  };
  const std::uint64_t strays = ends.back() / kStraysDivisor;

  std::vector<Launches> kinds(1);
  std::uint64_t kind_start = 0;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    kinds.back().push_back(launches[index]);
    if (index + 1 == launches.size() || !launches[index]->timing) continue;
    const std::uint64_t place = ends[index];
    // Launches with other arguments, and rows that --top chose, are no strays however few they are.
    const bool is_meant =
        launches[index]->variant.scalars != launches[index + 1]->variant.scalars || launches[index]->total_ns;
    const std::uint64_t fewest = 2 * strays + (is_meant ? 1 : 2);
    if (place - kind_start < fewest || ends.back() - place < fewest) continue;
    const double shorter_ns = time_at(place - 1 - strays);
    const double longer_ns = time_at(place + strays);
    const bool is_past_middle = launches[index + 1]->mean_time_ns() > (shorter_ns + longer_ns) / 2;
    if (!are_far_apart(shorter_ns, longer_ns) || !is_past_middle) continue;
    kinds.emplace_back();
    kind_start = place;
  }
  return kinds;
}
}  // namespace

std::vector<Launches> split_into_kinds(const Launches& launches) {
  std::map<std::uint64_t, Launches> by_scalars;
  for (const Launch* launch : launches) by_scalars[launch->variant.scalars].push_back(launch);
  if (!are_sizes(by_scalars, count_of(launches))) by_scalars = {{0, launches}};

  std::vector<Launches> kinds;
  for (auto& [scalars, alike] : by_scalars)
    std::ranges::move(split_by_time(std::move(alike)), std::back_inserter(kinds));
  for (Launches& kind : kinds) std::ranges::sort(kind);  // They lie in one list, so this is their order in it.
  return kinds;
}

}  // namespace warpscope
