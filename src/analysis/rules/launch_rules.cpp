// Rules about the shape of a launch.
#include "analysis/rules/rule.h"

namespace warpscope {
namespace {

using enum Metric;

std::optional<Finding> small_grid(const Evidence& evidence, const Inputs<kSmCount>& inputs) {
  constexpr double kLeastShareOfSms = 0.85;
  constexpr double kLeastWaves = 0.75;
  if (!evidence.occupancy) return std::nullopt;
  const Occupancy& occupancy = *evidence.occupancy;
  const auto blocks = static_cast<double>(evidence.launch.shape.grid.volume());
  const double sms = inputs.get<kSmCount>().value_or(0);
  const bool idles_sms = blocks < kLeastShareOfSms * sms;
  if (!idles_sms && (occupancy.waves >= kLeastWaves || evidence.load.highest() >= kBusy)) return std::nullopt;
  return Finding{.facts = SmallGrid{blocks, sms, occupancy, idles_sms},
                 .gain = std::min(1 - occupancy.waves, evidence.load.headroom())};
}

// Assumes that blocks take equal time.
std::optional<Finding> tail_wave(const Evidence& evidence) {
  constexpr double kLeastIdle = 0.2;
  if (!evidence.occupancy) return std::nullopt;
  const std::uint64_t wave = evidence.occupancy->wave_blocks;
  const std::uint64_t full_waves = evidence.launch.shape.grid.volume() / wave;
  const std::uint64_t leftover = evidence.launch.shape.grid.volume() % wave;
  const double idle = ratio(wave - leftover, (full_waves + 1) * wave);
  if (full_waves == 0 || leftover == 0 || idle < kLeastIdle) return std::nullopt;
  return Finding{.facts = TailWave{full_waves, wave, leftover, idle}, .gain = std::min(idle, evidence.load.headroom())};
}

std::optional<Finding> low_theoretical_occupancy(const Evidence& evidence) {
  constexpr double kMostOccupancy = 0.5;
  const std::optional<Occupancy>& occupancy = evidence.occupancy;
  // More room does not help a grid that already fits.
  if (!occupancy || occupancy->fraction > kMostOccupancy || occupancy->waves <= 1 || evidence.load.highest() >= kBusy)
    return std::nullopt;
  // Tensor kernels spend registers and shared memory on purpose, and hide latency by pipelining.
  const bool by_design = evidence.load.uses_tensor_cores();
  return Finding{.facts = LowTheoreticalOccupancy{*occupancy, evidence.launch.shape},
                 .rank = by_design ? Rank::kSymptom : Rank::kCause,
                 .gain = std::min(1 - occupancy->fraction, evidence.load.headroom()),
                 .gain_is_local = by_design || !evidence.load.complete()};
}

std::optional<Finding> low_achieved_occupancy(const Evidence& evidence, const Inputs<kAchievedOccupancy>& inputs) {
  constexpr double kLeastShortfall = 0.25;
  const std::optional<double> percent = inputs.get<kAchievedOccupancy>();
  if (!evidence.occupancy || !percent || evidence.load.highest() >= kBusy) return std::nullopt;
  const double shortfall = 1 - *percent / 100 / evidence.occupancy->fraction;
  if (shortfall < kLeastShortfall) return std::nullopt;
  return Finding{.facts = LowAchievedOccupancy{*percent, *evidence.occupancy},
                 .rank = Rank::kSymptom,
                 .gain = std::min(shortfall, evidence.load.headroom()),
                 .gain_is_local = true};
}

std::optional<Finding> imbalance(
    const Evidence& evidence,
    const Inputs<kMeanActiveCycles, kMostActiveCycles, kLeastActiveCycles, kElapsedCycles, kSmCount>& inputs) {
  constexpr double kLeastExcess = 0.05;
  const auto mean = inputs.get<kMeanActiveCycles>();
  const auto most = inputs.get<kMostActiveCycles>();
  const auto least = inputs.get<kLeastActiveCycles>();
  const auto elapsed = inputs.get<kElapsedCycles>();
  const auto sms = inputs.get<kSmCount>();
  if (!mean || !most || !least || !elapsed || !sms || *mean <= 0 || *elapsed <= 0) return std::nullopt;
  const double excess = (*most - *mean) * *sms / *elapsed;
  if (excess < kLeastExcess) return std::nullopt;
  // A grid that is small, or that has a partial wave, is uneven for that reason.
  const bool is_explained = small_grid(evidence, inputs) || tail_wave(evidence);
  return Finding{.facts = Imbalance{*most / *mean - 1, 1 - *least / *mean},
                 .rank = is_explained ? Rank::kSymptom : Rank::kCause,
                 .gain = std::min(excess, evidence.load.headroom())};
}

std::optional<Finding> partial_warps(const Evidence& evidence) {
  constexpr double kLeastIdle = 0.2;
  constexpr Unit kPerWarp[] = {Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial, Unit::kL1};
  if (!evidence.occupancy || evidence.occupancy->waves < 1) return std::nullopt;
  const std::uint64_t threads = evidence.launch.shape.block.volume();
  const double idle = 1 - ratio(threads, round_up(threads, kThreadsPerWarp));
  if (idle < kLeastIdle) return std::nullopt;
  return Finding{.facts = PartialWarps{threads, idle},
                 .gain = std::min(idle, evidence.load.headroom(kPerWarp, idle)),
                 .wastes = {std::begin(kPerWarp), std::end(kPerWarp)}};
}

std::optional<Finding> exposed_barrier(const Evidence& evidence) {
  constexpr std::uint32_t kMostBlocks = 2;
  constexpr double kLeastShare = 0.25;
  const bool is_sampled = evidence.source != nullptr && evidence.source->sum.samples > 0;
  const StallShares stalls = is_sampled ? shares_of(evidence.source->sum.stalls) : evidence.counted_stalls;
  const auto barrier = std::ranges::find(stalls, "barrier", [](const auto& entry) { return entry.first; });
  if (!evidence.occupancy || evidence.occupancy->blocks > kMostBlocks) return std::nullopt;
  if (barrier == stalls.end() || barrier->second < kLeastShare) return std::nullopt;
  if (evidence.load.highest() >= kBusy || evidence.load.uses_tensor_cores()) return std::nullopt;
  return Finding{.facts = ExposedBarrier{barrier->second, evidence.occupancy->blocks},
                 .gain = std::min(barrier->second, evidence.load.headroom())};
}

}  // namespace

std::vector<Rule> launch_rules() {
  return {
      {"small-grid", "The grid cannot fill the GPU", small_grid},
      {"tail-wave", "The last wave of blocks leaves much of the GPU idle", tail_wave},
      {"low-occupancy", "Registers, shared memory or the block size allow too few warps", low_theoretical_occupancy},
      {"low-occupancy", "Far fewer warps ran than would fit", low_achieved_occupancy},
      {"imbalance", "Some SMs work much longer than others", imbalance},
      {"partial-warps", "The block size leaves lanes of its warps empty", partial_warps},
      {"exposed-barrier", "Too few blocks share an SM to hide a barrier", exposed_barrier},
  };
}

}  // namespace warpscope
