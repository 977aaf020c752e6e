#include "view/stall_words.h"

#include <fmt/format.h>

#include "analysis/metrics/stalls.h"
#include "analysis/source/source_profile.h"
#include "view/quantity.h"

namespace warpscope::view {
namespace {

constexpr StallMeaning kMeanings[] = {
    {kAsyncCopyWait, "waiting for an asynchronous copy", "Start the copies earlier, and keep more of them in flight."},
    {kFreeSlotWait, "waiting for a free buffer", ""},
    {kWgmmaWait, "waiting for wgmma", ""},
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

}  // namespace

StallMeaning meaning_of(std::string_view reason) {
  const auto* const found = std::ranges::find(kMeanings, reason, &StallMeaning::reason);
  return found != std::end(kMeanings) ? *found : StallMeaning{reason, reason, ""};
}

std::string stalls_in_words(const Stalls& stalls, std::size_t most) {
  std::string text;
  for (const auto& [reason, share] : shares_of(stalls)) {
    if (most-- == 0 || share < 0.1) break;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", meaning_of(reason).words, say_percent(share));
  }
  return text;
}

}  // namespace warpscope::view
