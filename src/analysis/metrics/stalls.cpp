#include "analysis/metrics/stalls.h"

#include <algorithm>

namespace warpscope {
namespace {

StallShares normalised(StallShares shares) {
  double total = 0;
  std::erase_if(shares, [](const auto& entry) { return entry.second <= 0; });
  for (const auto& [reason, amount] : shares) total += amount;
  for (auto& [reason, amount] : shares) amount /= total;
  std::ranges::stable_sort(shares, std::greater{}, [](const auto& entry) { return entry.second; });
  return shares;
}

}  // namespace

StallShares shares_of(const Stalls& stalls) { return normalised({stalls.begin(), stalls.end()}); }

StallShares counted_stall_shares(const LaunchView& view) {
  StallShares shares;
  for (const StallReason& reason : stall_reasons()) {
    const std::optional<double> cycles = view[counter_of(reason)];
    if (!cycles && reason.is_on_every_chip) return {};  // The other shares would be wrong.
    shares.emplace_back(reason.name, cycles.value_or(0));
  }
  return normalised(std::move(shares));
}

}  // namespace warpscope
