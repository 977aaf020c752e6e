// Rules about the shape of a launch.
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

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
  if (!idles_sms && (occupancy.waves >= kLeastWaves || evidence.load.highest() >= kBusy || evidence.tensor))
    return std::nullopt;
  return Finding{.facts = SmallGrid{blocks, sms, occupancy, idles_sms},
                 .gain = gain_from(evidence, {.warp_time = 1 - occupancy.waves})};
}

using ActivityInputs = Inputs<kMeanActiveCycles, kMostActiveCycles, kLeastActiveCycles, kElapsedCycles, kSmCount>;

// The share of the duration by which the busiest SM outlasts the mean one.
std::optional<double> excess_of_busiest(const ActivityInputs& inputs) {
  const auto mean = inputs.get<kMeanActiveCycles>();
  const auto most = inputs.get<kMostActiveCycles>();
  const auto cycles = quotient(inputs.get<kElapsedCycles>(), inputs.get<kSmCount>());
  return mean && most ? quotient(*most - *mean, cycles) : std::nullopt;
}

// Assumes that blocks take equal time. Those of the last wave run faster if they share an SM with fewer others, so the
// SMs' own idle time counts where it is known.
std::optional<Finding> tail_wave(const Evidence& evidence, const ActivityInputs& inputs) {
  constexpr double kLeastIdle = 0.1;
  if (!evidence.occupancy) return std::nullopt;
  const std::uint64_t wave = evidence.occupancy->wave_blocks;
  const std::uint64_t full_waves = evidence.launch.shape.grid.volume() / wave;
  const std::uint64_t leftover = evidence.launch.shape.grid.volume() % wave;
  const double idle = ratio(wave - leftover, (full_waves + 1) * wave);
  if (full_waves == 0 || leftover == 0 || idle < kLeastIdle) return std::nullopt;
  return Finding{.facts = TailWave{full_waves, wave, leftover, idle},
                 .gain = gain_from(evidence, {.warp_time = std::min(idle, excess_of_busiest(inputs).value_or(idle))})};
}

// The blocks that would fit on an SM if its tightest limit were eased. A thread cannot do without more than half of its
// registers.
std::uint32_t blocks_if_eased(const Occupancy& occupancy) {
  using enum Occupancy::Limiter;
  const Occupancy::Limiter limiter = occupancy.limiter();
  const std::uint32_t unlimited = UINT32_MAX;
  return std::min({occupancy.limit_warps, limiter == kBlockSlots ? unlimited : occupancy.limit_blocks,
                   limiter == kRegisters ? 2 * occupancy.blocks : occupancy.limit_registers,
                   limiter == kSharedMemory || limiter == kBlockSlots ? unlimited : occupancy.limit_shared,
                   limiter == kBarriers || limiter == kBlockSlots ? unlimited : occupancy.limit_barriers});
}

std::optional<Finding> low_theoretical_occupancy(const Evidence& evidence) {
  constexpr double kMostOccupancy = 0.5;
  const std::optional<Occupancy>& occupancy = evidence.occupancy;
  // More room does not help a grid that already fits.
  if (!occupancy || occupancy->fraction > kMostOccupancy || occupancy->waves <= 1 || evidence.load.highest() >= kBusy)
    return std::nullopt;
  // Tensor kernels spend registers and shared memory on purpose, and hide latency by pipelining.
  if (evidence.load.uses_tensor_cores()) return std::nullopt;
  const std::uint32_t eased = std::max(blocks_if_eased(*occupancy), occupancy->blocks);
  return with_gain({.facts = LowTheoreticalOccupancy{*occupancy, evidence.launch.shape, eased}}, evidence,
                   {.warp_time = 1 - ratio(occupancy->blocks, eased)});
}

std::optional<Finding> low_achieved_occupancy(const Evidence& evidence, const Inputs<kAchievedOccupancy>& inputs) {
  constexpr double kLeastShortfall = 0.25;
  const std::optional<double> percent = inputs.get<kAchievedOccupancy>();
  // Idle warps are by design where some only start copies.
  if (!evidence.occupancy || !percent || evidence.load.highest() >= kBusy || evidence.tensor) return std::nullopt;
  const double shortfall = 1 - *percent / 100 / evidence.occupancy->fraction;
  if (shortfall < kLeastShortfall) return std::nullopt;
  return Finding{.facts = LowAchievedOccupancy{*percent, *evidence.occupancy},
                 .rank = Rank::kSymptom,
                 .gain = gain_from(evidence, {.warp_time = shortfall}),
                 .gain_is_local = true};
}

std::optional<Finding> imbalance(const Evidence& evidence, const ActivityInputs& inputs) {
  constexpr double kLeastExcess = 0.05;
  // SMs get their first blocks, and end their last ones, this far apart by chance.
  constexpr double kChanceNs = 3000;
  const auto excess = excess_of_busiest(inputs);
  const auto most = quotient(inputs.get<kMostActiveCycles>(), inputs.get<kMeanActiveCycles>());
  const auto least = quotient(inputs.get<kLeastActiveCycles>(), inputs.get<kMeanActiveCycles>());
  if (!excess || !most || !least || *excess < kLeastExcess) return std::nullopt;
  const double sms = inputs.get<kSmCount>().value_or(0);
  if (evidence.occupancy && static_cast<double>(evidence.launch.shape.grid.volume()) < sms / 2) return std::nullopt;
  // A grid that is small, or that has a partial wave, is uneven for that reason.
  const std::optional<Finding> tail = tail_wave(evidence, inputs);
  if (tail && std::get<TailWave>(tail->facts).idle_share >= *excess - kLeastExcess) return std::nullopt;
  const bool is_explained = small_grid(evidence, inputs).has_value();
  if (!is_explained && *excess * evidence.duration_ns.value_or(0) < kChanceNs) return std::nullopt;

  return Finding{.facts = Imbalance{*most - 1, 1 - *least, evidence.is_persistent(), sms},
                 .rank = is_explained ? Rank::kSymptom : Rank::kCause,
                 .gain = gain_from(evidence, {.warp_time = *excess})};
}

// The instructions behind a branch that most of the grid comes to and only one block's warps pass.
std::span<const InstructionProfile> code_of_one_block(const SourceProfile& source, const LaunchShape& shape) {
  const std::span<const InstructionProfile> code = source.instructions;
  const std::uint64_t warps = divide_up(shape.block.volume(), kThreadsPerWarp);
  for (std::size_t at = 1; at < code.size(); ++at) {
    const InstructionProfile& branch = code[at - 1];
    const bool is_reached_by_most = branch.counts.executed > std::max(warps, shape.grid.volume() * warps / 2);
    if (!is_reached_by_most || !sass::is_one_of(branch.code, {"EXIT", "BRA"}) || code[at].counts.executed == 0 ||
        code[at].counts.executed > warps)
      continue;
    const std::uint32_t end = sass::branch_target(branch.code).value_or(UINT32_MAX);
    const std::span<const InstructionProfile> part(
        code.begin() + static_cast<std::ptrdiff_t>(at),
        std::find_if(code.begin() + static_cast<std::ptrdiff_t>(at), code.end(),
                     [&](const InstructionProfile& each) { return each.code.offset >= end; }));
    std::uint64_t executed = 0;
    for (const InstructionProfile& each : part) executed += each.counts.executed;
    // It counts only if its warps run longer than all warps do in the rest of the kernel.
    if (ratio(executed, code[at].counts.executed) >
        ratio(source.sum.counts.executed - executed, shape.grid.volume() * warps))
      return part;
  }
  return {};
}

std::optional<Finding> serial_tail(const Evidence& evidence, const ActivityInputs& inputs) {
  const std::optional<Finding> uneven = imbalance(evidence, inputs);
  if (!uneven || !evidence.has_code()) return std::nullopt;
  const std::span<const InstructionProfile> tail = code_of_one_block(*evidence.source, evidence.launch.shape);
  const Waste work = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    return !tail.empty() && &each >= &tail.front() && &each <= &tail.back() ? static_cast<double>(each.counts.executed)
                                                                            : 0;
  });
  if (!work.culprit) return std::nullopt;
  return Finding{.facts = SerialTail{*work.culprit, excess_of_busiest(inputs).value_or(0)},
                 .gain = uneven->gain,
                 .line = work.line()};
}

std::optional<Finding> partial_warps(const Evidence& evidence) {
  constexpr double kLeastIdle = 0.2;

  if (!evidence.occupancy || evidence.occupancy->waves < 1) return std::nullopt;
  const std::uint64_t threads = evidence.launch.shape.block.volume();
  const double idle = 1 - ratio(threads, round_up(threads, kThreadsPerWarp));
  if (idle < kLeastIdle) return std::nullopt;
  return with_gain(
      {.facts = PartialWarps{threads, idle}}, evidence,
      {relief_of({Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial, Unit::kL1}, idle), idle});
}

// One unit hands the blocks to the SMs, so its rate bounds a kernel whatever the blocks do. It has been measured only
// on Hopper.
std::optional<Finding> tiny_blocks(const Evidence& evidence) {
  constexpr double kStartOfBlockNs = 0.6;
  constexpr double kNearlyAll = 0.8;
  if (!evidence.occupancy || !evidence.duration_ns || evidence.gpu.info.attribute("compute_capability_major") != 9)
    return std::nullopt;
  const auto blocks = static_cast<double>(evidence.launch.shape.grid.volume());
  // A block that does not fill its warps is told so, and larger ones are that remedy too.
  if (kStartOfBlockNs * blocks < kNearlyAll * *evidence.duration_ns || partial_warps(evidence)) return std::nullopt;
  // With few enough blocks, the busiest of the other units becomes the limit.
  return with_gain({.facts = TinyBlocks{blocks, evidence.launch.shape.block.volume(), kStartOfBlockNs * blocks}},
                   evidence, {.warp_time = 1});
}

std::optional<Finding> exposed_barrier(const Evidence& evidence) {
  constexpr std::uint32_t kMostBlocks = 2;
  constexpr double kLeastShare = 0.25;
  const StallShares& stalls = evidence.stalls;
  const auto barrier = std::ranges::find(stalls, "barrier", [](const auto& entry) { return entry.first; });
  if (!evidence.occupancy || evidence.occupancy->blocks > kMostBlocks) return std::nullopt;
  if (barrier == stalls.end() || barrier->second < kLeastShare) return std::nullopt;
  if (evidence.load.highest() >= kBusy || evidence.load.uses_tensor_cores()) return std::nullopt;
  return Finding{.facts = ExposedBarrier{barrier->second, evidence.occupancy->blocks},
                 .gain = gain_from(evidence, {.warp_time = barrier->second})};
}

}  // namespace

std::vector<Rule> launch_rules() {
  return {
      {"small-grid", Audience::kCallers, "The grid cannot fill the GPU", small_grid},
      {"tiny-blocks", Audience::kAuthors, "Starting the blocks takes longer than their work", tiny_blocks},
      {"tail-wave", Audience::kAuthors, "The last wave of blocks leaves much of the GPU idle", tail_wave},
      {"low-occupancy", Audience::kAuthors, "Registers, shared memory or the block size allow too few warps",
       low_theoretical_occupancy},
      {"low-occupancy", Audience::kAuthors, "Far fewer warps ran than would fit", low_achieved_occupancy},
      {"imbalance", Audience::kAuthors, "Some SMs work much longer than others", imbalance},
      {"serial-tail", Audience::kAuthors, "One block works on alone after all others have ended", serial_tail},
      {"partial-warps", Audience::kCudaAuthors, "The block size leaves lanes of its warps empty", partial_warps},
      {"exposed-barrier", Audience::kAuthors, "Too few blocks share an SM to hide a barrier", exposed_barrier},
  };
}

}  // namespace warpscope
