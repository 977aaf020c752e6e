#include "analysis/metrics/stalls.h"

#include <algorithm>

namespace warpscope {
namespace {

constexpr StallMeaning kMeanings[] = {
    {"barrier", "waiting at a barrier",
     "Give the warps of a block equal work before the barrier, or use smaller blocks."},
    {"branch_resolving", "waiting for a branch", "Unroll short loops, and replace small branches with selects."},
    {"dispatch_stall", "waiting for the dispatcher", "Mix in instructions for other pipes."},
    {"drain", "finishing stores before exit", "Write fewer, wider and coalesced stores at the end of the kernel."},
    {"imc_miss", "waiting for constants",
     "Give each launch more work, and keep the constants that a warp reads together."},
    {"lg_throttle", "global memory queue full",
     "Issue fewer and wider global accesses, such as float4, and coalesce them."},
    {"long_scoreboard", "waiting for global or local memory",
     "Keep more loads in flight: load several elements in each thread before using any, or use wider loads."},
    {"math_pipe_throttle", "arithmetic pipe full", "Move work to other pipes, or use a narrower type."},
    {"membar", "waiting at a memory fence", "Use fewer fences, or a narrower scope such as __threadfence_block."},
    {"mio_throttle", "shared memory or special-function queue full",
     "Issue fewer and wider shared memory accesses, and keep reused values in registers."},
    {"misc", "other waits", ""},
    {"no_instructions", "waiting for instructions",
     "Unroll and inline less, so that the hot loop fits the instruction cache."},
    {"not_selected", "ready, behind another warp", ""},
    {"selected", "issuing", ""},
    {"short_scoreboard", "waiting for shared memory or a special function",
     "Load from shared memory well before the use, and keep reused values in registers."},
    {"sleeping", "sleeping", "Shorten the sleeps, or remove the polling loop."},
    {"tex_throttle", "texture queue full", "Issue fewer and wider texture or surface accesses."},
    {"wait", "waiting for the previous instruction", "Give each thread several independent chains of arithmetic."},
    {"warpgroup_arrive", "waiting for a warpgroup matrix multiply", ""},
};

StallShares normalised(StallShares shares) {
  double total = 0;
  std::erase_if(shares, [](const auto& entry) { return entry.second <= 0; });
  for (const auto& [reason, amount] : shares) total += amount;
  for (auto& [reason, amount] : shares) amount /= total;
  std::ranges::stable_sort(shares, std::greater{}, [](const auto& entry) { return entry.second; });
  return shares;
}

}  // namespace

StallMeaning meaning_of(std::string_view reason) {
  const auto* const found = std::ranges::find(kMeanings, reason, &StallMeaning::reason);
  return found != std::end(kMeanings) ? *found : StallMeaning{reason, reason, ""};
}

StallShares shares_of(const Stalls& stalls) { return normalised({stalls.begin(), stalls.end()}); }

StallShares counted_stall_shares(const LaunchView& view) {
  StallShares shares;
  for (const StallMeaning& meaning : kMeanings) {
    std::string counter(meaning.reason);
    if (counter == "no_instructions") counter = "no_instruction";
    if (counter == "warpgroup_arrive") counter = "gmma";
    const std::optional<double> cycles =
        view["smsp__average_warps_issue_stalled_" + counter + "_per_issue_active.ratio"];
    // Only some chips have these two. Without any other, the shares would be wrong.
    if (!cycles && counter != "gmma" && counter != "imc_miss") return {};
    shares.emplace_back(meaning.reason, cycles.value_or(0));
  }
  return normalised(std::move(shares));
}

}  // namespace warpscope
