// The words for each kind of facts. A kind that has none here does not compile.
#include "view/phrases.h"

#include <fmt/format.h>

#include "view/findings.h"  // For the names of units.
#include "view/quantity.h"
#include "view/stall_words.h"

namespace warpscope::view {
namespace {

// "Line 61 of zoo.cu"
std::string subject_of(const MaybeCulprit& culprit) {
  if (!culprit) return "The kernel";
  if (!culprit->line) return fmt::format("The instruction at 0x{:04x}", culprit->offset);
  return fmt::format("Line {} of {}", culprit->line->line, file_name_of(*culprit->line));
}

// "Line 61 of zoo.cu <does>. So does line 64."
std::string accuse(const MaybeCulprit& culprit, std::string_view does) {
  std::string text = fmt::format("{} {}.", subject_of(culprit), does);
  if (!culprit) return text;
  for (const SourceLine& other : culprit->other_lines) {
    const bool is_in_same_file = culprit->line && other.file == culprit->line->file;
    text += fmt::format(" So does line {}{}.", other.line, is_in_same_file ? "" : " of " + file_name_of(other));
  }
  return text;
}

std::string_view blocks_word(double count) { return count == 1 ? "block" : "blocks"; }

std::string_view name_of_limiter(const Occupancy& occupancy) {
  constexpr std::array<std::string_view, 5> kNames = {"warps", "registers", "the blocks that an SM can hold",
                                                      "shared memory", "named barriers"};
  return kNames.at(static_cast<std::size_t>(occupancy.limiter()));
}

Phrases say(const SmallGrid& facts) {
  const std::string idle =
      facts.idles_sms ? fmt::format(", and {:.0f} SMs get no block at all", facts.sms - facts.blocks) : "";
  return {"Too small a grid",
          fmt::format("The grid of {} {} is {:.2f} of a wave, which is {:.0f} SMs x {} blocks{}. Give the launch more "
                      "work by batching or fusing it with its neighbours, or split the work over more blocks.",
                      say_count(facts.blocks), blocks_word(facts.blocks), facts.occupancy.waves, facts.sms,
                      facts.occupancy.blocks, idle)};
}

Phrases say(const TailWave& facts) {
  return {"Slowed by a partial last wave",
          fmt::format(
              "After {} full {} of {} blocks, the last has only {}, so {} of the block slots stand idle. Make the grid "
              "a multiple of {} blocks with a grid-stride loop, or use smaller blocks so that there are more waves.",
              facts.full_waves, facts.full_waves == 1 ? "wave" : "waves", facts.wave_blocks, facts.leftover_blocks,
              say_percent(facts.idle_share), facts.wave_blocks)};
}

std::string remedy_for(const LowTheoreticalOccupancy& facts) {
  const LaunchShape& shape = facts.shape;
  if (facts.occupancy.limiter() == Occupancy::Limiter::kRegisters) {
    return fmt::format("Each thread takes {} registers: keep fewer values live, or cap them with __launch_bounds__.",
                       shape.registers);
  }
  if (facts.occupancy.limiter() == Occupancy::Limiter::kSharedMemory) {
    return fmt::format("Each block takes {} of shared memory: ask for less, or put more threads in a block.",
                       say_amount(shape.static_shared_bytes + shape.dynamic_shared_bytes, "B"));
  }
  if (facts.occupancy.limiter() == Occupancy::Limiter::kBarriers) {
    return fmt::format("Each block takes {} named barriers: use lower barrier numbers, or put more threads in a block.",
                       shape.barriers);
  }
  return fmt::format("A block has {} threads: use 128 or 256.", shape.block.volume());
}

Phrases say(const LowTheoreticalOccupancy& facts) {
  const Occupancy& occupancy = facts.occupancy;
  return {
      fmt::format("Too few warps, limited by {}", name_of_limiter(occupancy)),
      fmt::format("Theoretical occupancy is {}: {} {} per SM, limited by {}. That is too few warps to hide latency. {}",
                  say_percent(occupancy.fraction), occupancy.blocks, blocks_word(occupancy.blocks),
                  name_of_limiter(occupancy), remedy_for(facts))};
}

Phrases say(const LowAchievedOccupancy& facts) {
  const char* cause = facts.occupancy.waves < 1
                          ? "The grid has too few blocks to fill the SMs."
                          : "Blocks end faster than new ones start, or their warps end at different times. Give each "
                            "thread more work, and each warp of a block the same.";
  return {"Fewer warps ran than fit",
          fmt::format("Achieved occupancy is {:.2f}% against a theoretical {}. {}", facts.achieved_percent,
                      say_percent(facts.occupancy.fraction), cause)};
}

Phrases say(const Imbalance& facts) {
  return {"Slowed by uneven work",
          fmt::format("The busiest SM was active {:.2f}% longer than the mean, and the idlest {:.2f}% less. Give "
                      "blocks equal work, or cut the work into more and smaller blocks.",
                      100 * facts.most_above_mean, 100 * facts.least_below_mean)};
}

Phrases say(const PartialWarps& facts) {
  return {"Slowed by partly filled warps",
          fmt::format("A block of {} threads leaves {} of its warps' lanes empty. Use a multiple of 32.", facts.threads,
                      say_percent(facts.idle_share))};
}

Phrases say(const ExposedBarrier& facts) {
  return {"Too few blocks per SM to hide a barrier",
          fmt::format("Warps spend {} of their time at barriers, and with {} {} per SM there is little else to run "
                      "meanwhile. Use smaller blocks, so that four or more share an SM.",
                      say_percent(facts.stall_share), facts.blocks_per_sm, blocks_word(facts.blocks_per_sm))};
}

Phrases uncoalesced(const std::string& evidence) {
  return {"Slowed by uncoalesced global accesses",
          evidence +
              " Make neighbouring threads touch neighbouring addresses: let threadIdx.x run along the contiguous "
              "dimension, or stage a tile in shared memory."};
}

Phrases say(const UncoalescedAccess& facts) {
  const std::string does = fmt::format("touches {:.1f} times the sectors that its data needs", facts.times_needed);
  return uncoalesced(fmt::format("{} In all, {} of {} sectors are waste.", accuse(facts.culprit, does),
                                 say_percent(facts.wasted_share), say_count(facts.sectors)));
}

Phrases say(const UncoalescedKernel& facts) {
  std::string evidence;
  for (const auto& [access, sectors] : {std::pair{"load", facts.per_load}, std::pair{"store", facts.per_store}}) {
    if (sectors) evidence += fmt::format("A warp's global {} touches {:.1f} sectors on average. ", access, *sectors);
  }
  return uncoalesced(evidence + "Contiguous floats need 4, and no access needs more than 16.");
}

Phrases say(const BankConflicts& facts) {
  const std::string wavefronts =
      fmt::format("{} of {} shared memory wavefronts", say_percent(facts.wasted_share), say_count(facts.wavefronts));
  const std::string does = fmt::format("causes {:.3g}-way bank conflicts", facts.ways);
  const std::string evidence = facts.culprit
                                   ? fmt::format("{} In all, {} are waste.", accuse(facts.culprit, does), wavefronts)
                                   : wavefronts + " come from bank conflicts.";
  return {"Slowed by bank conflicts", evidence +
                                          " Pad each row of the shared array by one element, or swizzle the index, so "
                                          "that a warp's addresses fall in different banks."};
}

Phrases say(const LocalMemory& facts) {
  return {
      "Slowed by local memory",
      fmt::format("{} In all that is {}, or {} of the traffic through L1, for {} bytes in each thread. An array lives "
                  "there if it is indexed at run time: unroll its loops so that the indices are constants, or move it "
                  "to shared memory. If ptxas -v reports spills, allow more registers or keep fewer values live.",
                  accuse(facts.culprit, "uses local memory"), say_amount(facts.bytes, "B"),
                  say_percent(facts.traffic_share), facts.bytes_per_thread)};
}

Phrases contended(const std::string& evidence) {
  return {"Slowed by contended atomics", evidence +
                                             " Combine values within the warp or block first and issue one atomic for "
                                             "the group, or spread the counters over more addresses."};
}

Phrases say(const HotAtomicSlice& facts) {
  return contended(fmt::format("{} One L2 slice spends {} of its time on them while most others idle.",
                               accuse(facts.culprit, "piles atomics onto a few addresses"),
                               say_percent(facts.busy_share)));
}

Phrases say(const SerialisedAtomic& facts) {
  return contended(fmt::format("{} It accounts for {} of the samples.",
                               accuse(facts.culprit, "makes the threads of a warp take turns at an atomic"),
                               say_percent(facts.sample_share)));
}

Phrases say(const CacheRereads& facts) {
  // A tiled kernel fills L1 only if its loads are narrow.
  const char* remedy =
      facts.is_tiled_already
          ? "Load the operands 16 bytes at a time. A library can do so only if the matrices' sizes are multiples of 8, "
            "so pad them."
          : "Tile the loop: let each block load a tile into shared memory once and reuse it from there.";
  return {"Limited by re-reading global memory",
          fmt::format("{} loads the same data again and again: {} through the caches for {} from DRAM. {}",
                      subject_of(facts.culprit), say_amount(facts.loaded_bytes, "B"), say_amount(facts.dram_bytes, "B"),
                      remedy)};
}

Phrases say(const SharedRereads& facts) {
  return {"Limited by re-reading shared memory",
          fmt::format("{} reads shared memory {:.0f} times for each write, which keeps it {} busy while the FMA pipe "
                      "is {} busy. Block in registers: let each thread compute several outputs, such as 4 x 4, so that "
                      "a value that it loads is used several times.",
                      subject_of(facts.culprit), facts.reads_per_write, say_percent(facts.l1_load),
                      say_percent(facts.fma_load))};
}

Phrases say(const Divergence& facts) {
  const std::string does = fmt::format("runs with {:.1f} of a warp's 32 threads", facts.active_threads);
  const std::string evidence = facts.culprit ? fmt::format("{} Over the kernel, {} of the lanes idle.",
                                                           accuse(facts.culprit, does), say_percent(facts.idle_share))
                                             : fmt::format("An instruction {} on average.", does);
  return {"Slowed by divergent warps", evidence +
                                           " Make the threads of a warp take the same path: branch on the warp's index "
                                           "and not the thread's, or sort the work by kind first."};
}

Phrases doubles(const std::string& evidence) {
  return {"Slowed by double precision in float code",
          evidence + " Write literals with an f (0.5f), and call the float functions (sqrtf, expf)."};
}

Phrases say(const DoubleRoundTrips& facts) {
  return doubles(fmt::format("{} That is {} conversions, on a pipe that is {} busy.",
                             accuse(facts.culprit, "converts floats to double, computes, and converts back"),
                             say_count(facts.conversions), say_percent(facts.pipe_load)));
}

Phrases say(const DoubleRoundTripsByPipes& facts) {
  return doubles(
      fmt::format("The pipe that converts is {} busy and the FP64 pipe {}, which is what floats converted to double "
                  "and back look like.",
                  say_percent(facts.conversion_load), say_percent(facts.fp64_load)));
}

Phrases say(const Conversions& facts) {
  return {"Slowed by type conversions",
          fmt::format("{} Conversions run at a fraction of the arithmetic rate, and keep their pipe {} busy. Keep "
                      "values in one type through the loop, and divide integers by constants.",
                      accuse(facts.culprit, "converts between types"), say_percent(facts.pipe_load))};
}

Phrases say(const TensorCoresUnused& facts) {
  return {"Multiplies matrices without the tensor cores",
          fmt::format("{} multiplies and adds values from shared memory, which is {} of all instructions, while the "
                      "tensor cores idle. If this is a matrix product, call cuBLAS or CUTLASS, or use mma "
                      "instructions. TF32, BF16 and FP16 inputs run several times faster there.",
                      subject_of(facts.culprit), say_percent(facts.instruction_share))};
}

Phrases say(const DebugBuild& /*facts*/) {
  return {"Built with -G",
          "This kernel was compiled with -G, which turns optimisation off, so these figures say little about a release "
          "build. Compile with -O3 -lineinfo instead."};
}

Phrases say(const AtRoof& facts) {
  const auto [unit, load] = facts.busiest;
  const char* way_on = is_memory(unit)
                           ? "Only moving fewer bytes would help: fuse it with its neighbours, or use a narrower type."
                           : "Only doing less would help: a cheaper algorithm, or a narrower type.";
  return {fmt::format("At the roof of {}", name_of(unit)),
          fmt::format("The kernel keeps {} at {} of peak, so tuning has little left to gain. {}", name_of(unit),
                      say_percent(load), way_on)};
}

Phrases say(const BusyUnit& facts) {
  const auto [unit, load] = facts.busiest;
  const char* way_on = facts.could_be_waste ? "These counters cannot show whether all of that work is needed."
                                            : "Giving it less to do will gain more than hiding latency.";
  return {fmt::format("Mostly limited by {}", name_of(unit)),
          fmt::format("The busiest unit is {}, at {} of peak. {}", name_of(unit), say_percent(load), way_on)};
}

Phrases say(const LatencyBound& facts) {
  return {"Bound by latency",
          fmt::format("Compute is at {} of peak and memory at {}, so warps mostly wait. Keep more work in flight: more "
                      "warps, or more independent loads and arithmetic in each thread.",
                      say_percent(facts.compute_load), say_percent(facts.memory_load))};
}

Phrases say(const DominantStall& facts) {
  const StallMeaning meaning = meaning_of(facts.reason);
  const std::string cause = facts.culprit ? " " + subject_of(facts.culprit) + " causes most of it." : "";
  return {fmt::format("Stalled: {}", meaning.words),
          fmt::format("Warps spend {} of their time in one state: {} ({}).{} {}", say_percent(facts.share),
                      meaning.words, facts.reason, cause, meaning.remedy)};
}

Phrases say(const PassesDisagree& facts) {
  std::vector<std::string> listed;
  for (const auto& [name, value] : facts.impossible_values)
    listed.push_back(fmt::format("{} came out as {:.2f}%", name, value));
  return {"", fmt::format("{}. A ratio's parts are counted in different passes, and these runs of the kernel differed, "
                          "so it is shown as n/a.",
                          fmt::join(listed, ", "))};
}

Phrases say(const NoValue& facts) {
  constexpr std::size_t kMostListed = 6;
  const auto listed = std::span(facts.metrics).first(std::min(facts.metrics.size(), kMostListed));
  return {"",
          fmt::format(
              "This GPU gave no value for {}{}. The unit may be absent, turned off, or hidden by a virtual machine.",
              fmt::join(listed, ", "), listed.size() < facts.metrics.size() ? " and others" : "")};
}

}  // namespace

Phrases phrase(const Facts& facts) {
  return std::visit([](const auto& kind) { return say(kind); }, facts);
}

}  // namespace warpscope::view
