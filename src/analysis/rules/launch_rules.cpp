// Rules about the shape of a launch.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/metrics/stalls.h"
#include "analysis/quantity.h"
#include "analysis/rules/finding.h"

namespace warpscope {
namespace {

std::optional<Finding> small_grid(const Evidence& evidence) {
  const LaunchView& view = evidence.view;
  if (!view.occupancy) return std::nullopt;
  const Occupancy& occupancy = *view.occupancy;
  const auto blocks = static_cast<double>(view.launch.shape.grid.volume());
  const double sms = view["launch__sm_count"].value_or(0);
  const bool idles_sms = blocks < 0.85 * sms;
  if (!idles_sms && (occupancy.waves >= 0.75 || evidence.load.highest() >= kBusy)) return std::nullopt;
  return Finding{.headline = "Too small a grid",
                 .message = fmt::format(
                     "The grid of {} {} is {:.2f} of a wave, which is {:.0f} SMs x {} blocks{}. Give the launch "
                     "more work by batching or fusing it with its neighbours, or split the work over more blocks.",
                     say_count(blocks), blocks == 1 ? "block" : "blocks", occupancy.waves, sms, occupancy.blocks,
                     idles_sms ? fmt::format(", and {:.0f} SMs get no block at all", sms - blocks) : ""),
                 .gain = std::min(1 - occupancy.waves, evidence.load.headroom())};
}

// Assumes that blocks take equal time.
std::optional<Finding> tail_wave(const Evidence& evidence) {
  if (!evidence.view.occupancy) return std::nullopt;
  const std::uint64_t wave = evidence.view.occupancy->wave_blocks;
  const std::uint64_t full_waves = evidence.view.launch.shape.grid.volume() / wave;
  const std::uint64_t leftover = evidence.view.launch.shape.grid.volume() % wave;
  const double idle = static_cast<double>(wave - leftover) / static_cast<double>((full_waves + 1) * wave);
  if (full_waves == 0 || leftover == 0 || idle < 0.2) return std::nullopt;
  return Finding{
      .headline = "Slowed by a partial last wave",
      .message = fmt::format("After {} full {} of {} blocks, the last has only {}, so {} of the block slots "
                             "stand idle. Make the grid a multiple of {} blocks with a grid-stride loop, or "
                             "use smaller blocks so that there are more waves.",
                             full_waves, full_waves == 1 ? "wave" : "waves", wave, leftover, say_percent(idle), wave),
      .gain = std::min(idle, evidence.load.headroom())};
}

std::string remedy_for(const Occupancy& occupancy, const LaunchShape& shape) {
  if (occupancy.limiter() == "registers") {
    return fmt::format("Each thread takes {} registers: keep fewer values live, or cap them with __launch_bounds__.",
                       shape.registers);
  }
  if (occupancy.limiter() == "shared memory") {
    return fmt::format("Each block takes {} of shared memory: ask for less, or put more threads in a block.",
                       say_amount(shape.static_shared_bytes + shape.dynamic_shared_bytes, "B"));
  }
  return fmt::format("A block has {} threads: use 128 or 256.", shape.block.volume());
}

std::optional<Finding> low_theoretical_occupancy(const Evidence& evidence) {
  const std::optional<Occupancy>& occupancy = evidence.view.occupancy;
  // More room does not help a grid that already fits.
  if (!occupancy || occupancy->fraction > 0.5 || occupancy->waves <= 1 || evidence.load.highest() >= kBusy)
    return std::nullopt;
  // Tensor kernels spend registers and shared memory on purpose, and hide latency by pipelining.
  const bool by_design = evidence.load.uses_tensor_cores();
  return Finding{.rank = by_design ? Rank::kSymptom : Rank::kCause,
                 .headline = fmt::format("Too few warps, limited by {}", occupancy->limiter()),
                 .message = fmt::format(
                     "Theoretical occupancy is {}: {} {} per SM, limited by {}. That is too few warps "
                     "to hide latency. {}",
                     say_percent(occupancy->fraction), occupancy->blocks, occupancy->blocks == 1 ? "block" : "blocks",
                     occupancy->limiter(), remedy_for(*occupancy, evidence.view.launch.shape)),
                 .gain = std::min(1 - occupancy->fraction, evidence.load.headroom()),
                 .gain_is_local = by_design || !evidence.load.complete()};
}

std::optional<Finding> low_achieved_occupancy(const Evidence& evidence) {
  const std::optional<Occupancy>& occupancy = evidence.view.occupancy;
  const std::optional<double> percent = evidence.view["sm__warps_active.avg.pct_of_peak_sustained_active"];
  if (!occupancy || !percent || evidence.load.highest() >= kBusy) return std::nullopt;
  const double shortfall = 1 - *percent / 100 / occupancy->fraction;
  if (shortfall < 0.25) return std::nullopt;
  return Finding{.rank = Rank::kSymptom,
                 .headline = "Fewer warps ran than fit",
                 .message = fmt::format("Achieved occupancy is {:.2f}% against a theoretical {}. {}", *percent,
                                        say_percent(occupancy->fraction),
                                        occupancy->waves < 1
                                            ? "The grid has too few blocks to fill the SMs."
                                            : "Blocks end faster than new ones start, or their warps end at different "
                                              "times. Give each thread more work, and each warp of a block the same."),
                 .gain = std::min(shortfall, evidence.load.headroom()),
                 .gain_is_local = true};
}

std::optional<Finding> imbalance(const Evidence& evidence) {
  const LaunchView& view = evidence.view;
  const auto mean = view["sm__cycles_active.avg"];
  const auto most = view["sm__cycles_active.max"];
  const auto least = view["sm__cycles_active.min"];
  const auto elapsed = view["sm__cycles_elapsed.sum"];
  const auto sms = view["launch__sm_count"];
  if (!mean || !most || !least || !elapsed || !sms || *mean <= 0 || *elapsed <= 0) return std::nullopt;
  const double gain = (*most - *mean) * *sms / *elapsed;
  if (gain < 0.05) return std::nullopt;
  // A grid that is small, or that has a partial wave, is uneven for that reason.
  const bool explained = small_grid(evidence) || tail_wave(evidence);
  return Finding{
      .rank = explained ? Rank::kSymptom : Rank::kCause,
      .headline = "Slowed by uneven work",
      .message = fmt::format("The busiest SM was active {:.2f}% longer than the mean, and the idlest {:.2f}% "
                             "less. Give blocks equal work, or cut the work into more and smaller blocks.",
                             100 * (*most / *mean - 1), 100 * (1 - *least / *mean)),
      .gain = std::min(gain, evidence.load.headroom())};
}

std::optional<Finding> partial_warps(const Evidence& evidence) {
  const std::uint64_t threads = evidence.view.launch.shape.block.volume();
  if (!evidence.view.occupancy || evidence.view.occupancy->waves < 1) return std::nullopt;
  const double idle = 1 - static_cast<double>(threads) / static_cast<double>(round_up(threads, 32));
  if (idle < 0.2) return std::nullopt;
  constexpr Unit kPerWarp[] = {Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial, Unit::kL1};
  return Finding{
      .headline = "Slowed by partly filled warps",
      .message = fmt::format("A block of {} threads leaves {} of its warps' lanes empty. Use a multiple of 32.",
                             threads, say_percent(idle)),
      .gain = std::min(idle, evidence.load.headroom(kPerWarp, idle)),
      .wastes = {std::begin(kPerWarp), std::end(kPerWarp)}};
}

std::optional<Finding> exposed_barrier(const Evidence& evidence) {
  const std::optional<Occupancy>& occupancy = evidence.view.occupancy;
  const StallShares stalls = evidence.source != nullptr && evidence.source->sum.samples > 0
                                 ? shares_of(evidence.source->sum.stalls)
                                 : counted_stall_shares(evidence.view);
  const auto barrier = std::ranges::find(stalls, "barrier", [](const auto& entry) { return entry.first; });
  if (!occupancy || occupancy->blocks > 2 || barrier == stalls.end() || barrier->second < 0.25 ||
      evidence.load.highest() >= kBusy || evidence.load.uses_tensor_cores()) {
    return std::nullopt;
  }
  return Finding{.headline = "Too few blocks per SM to hide a barrier",
                 .message = fmt::format(
                     "Warps spend {} of their time at barriers, and with {} {} per SM there is little "
                     "else to run meanwhile. Use smaller blocks, so that four or more share an SM.",
                     say_percent(barrier->second), occupancy->blocks, occupancy->blocks == 1 ? "block" : "blocks"),
                 .gain = std::min(barrier->second, evidence.load.headroom())};
}

constexpr Rule kRules[] = {
    {"small-grid", "The grid cannot fill the GPU", small_grid},
    {"tail-wave", "The last wave of blocks leaves much of the GPU idle", tail_wave},
    {"low-occupancy", "Registers, shared memory or the block size allow too few warps", low_theoretical_occupancy},
    {"low-occupancy", "Far fewer warps ran than would fit", low_achieved_occupancy},
    {"imbalance", "Some SMs work much longer than others", imbalance},
    {"partial-warps", "The block size leaves lanes of its warps empty", partial_warps},
    {"exposed-barrier", "Too few blocks share an SM to hide a barrier", exposed_barrier},
};

}  // namespace

std::span<const Rule> launch_rules() { return kRules; }

}  // namespace warpscope
