// The words for each kind of facts. A kind that has none here does not compile.
#include "view/phrases.h"

#include <fmt/format.h>

#include "view/findings.h"  // For the names of units.
#include "view/quantity.h"
#include "view/remedies.h"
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
  return {"Too small a grid", fmt::format("The grid of {} {} is {:.2f} of a wave, which is {:.0f} SMs x {} blocks{}.",
                                          say_count(facts.blocks), blocks_word(facts.blocks), facts.occupancy.waves,
                                          facts.sms, facts.occupancy.blocks, idle)};
}

Phrases say(const TinyBlocks& facts) {
  return {"Limited by the rate at which blocks start",
          fmt::format("Starting {} blocks of {} threads takes about {}, however little each does.",
                      say_count(facts.blocks), facts.threads, say_time(facts.starts_ns))};
}

Phrases say(const TailWave& facts) {
  return {"Slowed by a partial last wave",
          fmt::format("After {} full {} of {} blocks, the last has only {}, so {} of the block slots stand idle.",
                      facts.full_waves, facts.full_waves == 1 ? "wave" : "waves", facts.wave_blocks,
                      facts.leftover_blocks, say_percent(facts.idle_share))};
}

Phrases say(const LowTheoreticalOccupancy& facts) {
  const Occupancy& occupancy = facts.occupancy;
  return {
      fmt::format("Too few warps, limited by {}", name_of_limiter(occupancy)),
      fmt::format("Theoretical occupancy is {}: {} {} per SM, limited by {}. That is too few warps to hide latency.",
                  say_percent(occupancy.fraction), occupancy.blocks, blocks_word(occupancy.blocks),
                  name_of_limiter(occupancy))};
}

Phrases say(const LowAchievedOccupancy& facts) {
  return {"Fewer warps ran than fit", fmt::format("Achieved occupancy is {:.2f}% against a theoretical {}.",
                                                  facts.achieved_percent, say_percent(facts.occupancy.fraction))};
}

Phrases say(const Imbalance& facts) {
  return {"Slowed by uneven work",
          fmt::format("The busiest SM was active {:.2f}% longer than the mean, and the idlest {:.2f}% less.",
                      100 * facts.most_above_mean, 100 * facts.least_below_mean)};
}

Phrases say(const PartialWarps& facts) {
  return {"Slowed by partly filled warps", fmt::format("A block of {} threads leaves {} of its warps' lanes empty.",
                                                       facts.threads, say_percent(facts.idle_share))};
}

Phrases say(const ExposedBarrier& facts) {
  return {"Too few blocks per SM to hide a barrier",
          fmt::format(
              "Warps spend {} of their time at barriers, and with {} {} per SM there is little else to run meanwhile.",
              say_percent(facts.stall_share), facts.blocks_per_sm, blocks_word(facts.blocks_per_sm))};
}

constexpr const char* kUncoalesced = "Slowed by uncoalesced global accesses";

Phrases say(const UncoalescedAccess& facts) {
  const std::string does = fmt::format("touches {:.1f} times the sectors that its data needs", facts.times_needed);
  return {kUncoalesced, fmt::format("{} In all, {} of {} sectors are waste.", accuse(facts.culprit, does),
                                    say_percent(facts.wasted_share), say_count(facts.sectors))};
}

Phrases say(const UncoalescedKernel& facts) {
  std::string evidence;
  for (const auto& [access, sectors] : {std::pair{"load", facts.per_load}, std::pair{"store", facts.per_store}}) {
    if (sectors) evidence += fmt::format("A warp's global {} touches {:.1f} sectors on average. ", access, *sectors);
  }
  return {kUncoalesced, evidence + "Contiguous floats need 4."};
}

Phrases say(const BankConflicts& facts) {
  const std::string wavefronts =
      fmt::format("{} of {} shared memory wavefronts", say_percent(facts.wasted_share), say_count(facts.wavefronts));
  const std::string does = fmt::format("causes {:.3g}-way bank conflicts", facts.ways);
  return {"Slowed by bank conflicts",
          facts.culprit ? fmt::format("{} In all, {} are waste.", accuse(facts.culprit, does), wavefronts)
                        : wavefronts + " come from bank conflicts."};
}

Phrases say(const LocalMemory& facts) {
  const bool spills = facts.cause == LocalMemory::Cause::kSpills;
  std::string does = "uses local memory";
  if (spills) does = fmt::format("spills to local memory what its {} registers cannot hold", facts.registers);
  if (facts.cause == LocalMemory::Cause::kIndexedArray)
    does = "indexes an array at run time, which puts it in local memory";
  std::string fullest;
  if (const std::optional<SourceLine>& line = facts.fullest_line)
    fullest = fmt::format(" The registers are full most often at line {} of {}.", line->line, file_name_of(*line));
  return {spills ? "Slowed by spilled registers" : "Slowed by local memory",
          fmt::format("{} In all that is {}, or {} of the traffic through L1, for {} bytes in each thread.{}",
                      accuse(facts.culprit, does), say_amount(facts.bytes, "B"), say_percent(facts.traffic_share),
                      facts.bytes_per_thread, fullest)};
}

Phrases say(const SerialTail& facts) {
  return {"Slowed by one block that ends alone",
          fmt::format("{} The other SMs wait for it during {} of the time.",
                      accuse(facts.culprit, "runs in only one block, after the others have ended"),
                      say_percent(facts.share))};
}

Phrases say(const ManyAtomics& facts) {
  return {"Slowed by the number of atomics",
          fmt::format("{} In all that is {}, or {} of the global traffic.",
                      accuse(facts.culprit, "adds to the same small array with atomics, over and over"),
                      say_amount(facts.bytes, "B"), say_percent(facts.traffic_share))};
}

Phrases say(const MaskedLanes& facts) {
  return {
      "Slowed by masked lanes",
      fmt::format("{} In all, {} of the lanes of its loads are off, and the arithmetic runs for them too.",
                  accuse(facts.culprit, "loads under a mask that is mostly false"), say_percent(facts.masked_share))};
}

Phrases say(const SumInMemory& facts) {
  return {"Slowed by a value that is kept in memory",
          accuse(facts.culprit, fmt::format("stores to the same global address in every round of a loop, {} times",
                                            say_count(facts.stores_per_address)))};
}

constexpr const char* kContended = "Slowed by contended atomics";

Phrases say(const HotAtomicSlice& facts) {
  return {kContended,
          fmt::format("{} One L2 slice spends {} of its time on them while most others idle.",
                      accuse(facts.culprit, "piles atomics onto a few addresses"), say_percent(facts.busy_share))};
}

Phrases say(const SerialisedAtomic& facts) {
  return {kContended, fmt::format("{} It accounts for {} of the samples.",
                                  accuse(facts.culprit, "makes the threads of a warp take turns at an atomic"),
                                  say_percent(facts.sample_share))};
}

Phrases say(const HostMemory& facts) {
  return {"Limited by the bus to the host",
          fmt::format("{} In all that is {}, at {}.", accuse(facts.culprit, "reaches host memory over the bus"),
                      say_amount(facts.bytes, "B"), say_amount(facts.bytes_per_second, "B/s"))};
}

Phrases say(const CacheRereads& facts) {
  return {
      "Limited by re-reading global memory",
      fmt::format("{} loads the same data again and again: {} through the caches for {} from DRAM.",
                  subject_of(facts.culprit), say_amount(facts.loaded_bytes, "B"), say_amount(facts.dram_bytes, "B"))};
}

Phrases say(const SharedRereads& facts) {
  return {"Limited by re-reading shared memory",
          fmt::format("{} reads a value from shared memory for every {:.2g} multiply-adds, which keeps it {} busy "
                      "while the FMA pipe is {} busy.",
                      subject_of(facts.culprit), facts.uses_per_value, say_percent(facts.l1_load),
                      say_percent(facts.fma_load))};
}

Phrases say(const SmallTiles& facts) {
  return {"Tiles too small to feed the tensor cores",
          fmt::format("{0} multiplies at {1} of the tensor cores' peak, because operands are loaded as often as for "
                      "tiles of about {2:.0f} x {2:.0f}.",
                      subject_of(facts.culprit), say_percent(facts.tensor_share), facts.side)};
}

Phrases say(const ShallowPipeline& facts) {
  const std::string stages = facts.stages ? fmt::format(" It has num_stages={}.", *facts.stages) : "";
  const std::string evidence =
      facts.wait_share
          ? fmt::format("{} {} spend {} of their time waiting for them.", accuse(facts.culprit, "loads tiles too late"),
                        facts.has_producers ? "Consumer warps" : "Warps", say_percent(*facts.wait_share))
          : "The tensor cores idle while each tile is loaded.";
  return {"Waits for each tile in turn", evidence + stages};
}

Phrases say(const CostlyBarrier& facts) {
  return {"Slowed by arrivals at an mbarrier",
          fmt::format("{} Arrivals are taken one by one, so buffers come free late, and consumer warps spend {} of "
                      "their time waiting for loads.",
                      accuse(facts.culprit, "has every thread arrive at an mbarrier"), say_percent(facts.wait_share))};
}

Phrases say(const NarrowLoads& facts) {
  const std::string does =
      fmt::format("loads {:.2g} {} for each thread at a time", facts.bytes, facts.bytes == 1 ? "byte" : "bytes");
  return {"Slowed by narrow loads",
          accuse(facts.culprit, does) + " A load of 16 bytes takes no more instructions, and hardly a longer wait."};
}

Phrases say(const Divergence& facts) {
  const std::string does = fmt::format("runs with {:.1f} of a warp's 32 threads", facts.active_threads);
  return {"Slowed by divergent warps", facts.culprit
                                           ? fmt::format("{} Over the kernel, {} of the lanes idle.",
                                                         accuse(facts.culprit, does), say_percent(facts.idle_share))
                                           : fmt::format("An instruction {} on average.", does)};
}

constexpr const char* kDoubles = "Slowed by double precision in float code";

Phrases say(const DoubleRoundTrips& facts) {
  return {kDoubles, fmt::format("{} That is {} conversions, on a pipe that is {} busy.",
                                accuse(facts.culprit, "converts floats to double, computes, and converts back"),
                                say_count(facts.conversions), say_percent(facts.pipe_load))};
}

Phrases say(const DoubleRoundTripsByPipes& facts) {
  return {kDoubles, fmt::format("The pipe that converts is {} busy and the FP64 pipe {}, which is what floats "
                                "converted to double and back look like.",
                                say_percent(facts.conversion_load), say_percent(facts.fp64_load))};
}

Phrases say(const SlowDoubles& facts) {
  return {"Limited by double precision",
          fmt::format("The FP64 pipe is {} busy, and on this GPU it is {} times slower than the FP32 pipe.",
                      say_percent(facts.pipe_load), facts.times_slower)};
}

Phrases say(const IntegerDivision& facts) {
  return {"Slowed by integer division",
          fmt::format("{} The GPU has no instruction for that, so it takes about {} of all that the kernel runs.",
                      accuse(facts.culprit, "divides integers by a value that is known only at run time"),
                      say_percent(facts.instruction_share))};
}

Phrases say(const Conversions& facts) {
  return {"Slowed by type conversions",
          fmt::format("{} Conversions run at a fraction of the arithmetic rate, and keep their pipe {} busy.",
                      accuse(facts.culprit, "converts between types"), say_percent(facts.pipe_load))};
}

Phrases say(const TensorCoresUnused& facts) {
  return {"Multiplies matrices without the tensor cores",
          fmt::format("{} multiplies and adds values from shared memory, which is {} of all instructions, while the "
                      "tensor cores idle.",
                      subject_of(facts.culprit), say_percent(facts.instruction_share))};
}

Phrases say(const MisalignedMatmul& facts) {
  const std::string cause = facts.odd_sizes.empty()
                                ? "a matrix's rows do not begin on multiples of 16 bytes"
                                : fmt::format("the size {} is not a multiple of 8", std::ranges::max(facts.odd_sizes));
  return {"A misaligned matrix product", fmt::format("The rate is {}, because {}, which the fast kernels need.",
                                                     say_amount(facts.flops_per_second, "FLOP/s"), cause)};
}

Phrases say(const Fp32Matmul& facts) {
  return {"An FP32 matrix product without the tensor cores",
          fmt::format("The rate is {}, while the tensor cores idle.", say_amount(facts.flops_per_second, "FLOP/s"))};
}

Phrases say(const LayoutConversion& /*facts*/) {
  return {"Only converts a layout",
          "That work only turns tensors into the layout that the convolutions use, and back."};
}

Phrases say(const AttentionBackend& facts) {
  return {"An attention kernel for an older GPU",
          fmt::format("This attention does not use wgmma, and multiplies at {} of the tensor cores' peak.",
                      say_percent(facts.tensor_share))};
}

Phrases say(const DebugBuild& /*facts*/) {
  return {"Built with -G",
          "This kernel was compiled with -G, which turns optimisation off, so these figures say little about a release "
          "build."};
}

Phrases say(const AtRoof& facts) {
  const NeededWork& work = facts.work;
  return {fmt::format("At the roof of {}", name_of(work.unit)),
          fmt::format("The kernel keeps {} at {} of peak. While it works, that is {} of what a kernel can reach.",
                      name_of(work.unit), say_percent(work.load), say_percent(work.nearness))};
}

Phrases say(const ShortKernel& facts) {
  return {"Too short to tune",
          fmt::format("The kernel takes {}, much of which is what any launch takes to start and end.",
                      say_time(facts.duration_ns))};
}

std::string distance_from_roof(const NeededWork& work) {
  return fmt::format("The nearest roof is that of {}, and the kernel is at {} of what can be reached there.",
                     name_of(work.unit), say_percent(work.nearness));
}

Phrases say(const BusyUnit& facts) {
  const auto [unit, load] = facts.busiest;
  return {fmt::format("Mostly limited by {}", name_of(unit)),
          fmt::format("The busiest unit is {}, at {} of peak. {}", name_of(unit), say_percent(load),
                      distance_from_roof(facts.work))};
}

Phrases say(const LatencyBound& facts) {
  return {"Bound by latency",
          fmt::format("Compute is at {} of peak and memory at {}, so warps often wait. {}",
                      say_percent(facts.compute_load), say_percent(facts.memory_load), distance_from_roof(facts.work))};
}

Phrases say(const NoneSeenBusy& facts) {
  return {"No counted unit is busy", fmt::format("Of the units that were counted, the busiest is {}, at {} of peak. So "
                                                 "warps often wait, or another unit is the limit.",
                                                 name_of(facts.busiest.unit), say_percent(facts.busiest.load))};
}

Phrases say(const DominantStall& facts) {
  const StallMeaning meaning = meaning_of(facts.reason);
  const std::string cause = facts.culprit ? " " + subject_of(facts.culprit) + " causes most of it." : "";
  return {fmt::format("Stalled: {}", meaning.words),
          fmt::format("Warps spend {} of their time in one state: {} ({}).{}", say_percent(facts.share), meaning.words,
                      facts.reason, cause)};
}

Phrases say(const ClockFell& facts) {
  return {"",
          fmt::format("The SMs ran at {:.2f} GHz, against their highest clock of {:.2f} GHz. A GPU lowers its clock to "
                      "keep within its power limit, most of all under tensor work, unless it has been set lower. "
                      "Shares of a peak are at the clock that it ran at, and saving cycles may lower it further.",
                      facts.hertz / 1e9, facts.highest_hertz / 1e9)};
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

Phrases phrase(const Facts& facts, Author author) {
  Phrases phrases = std::visit([](const auto& kind) { return say(kind); }, facts);
  if (const std::string remedy = remedy_for(facts, author); !remedy.empty()) phrases.message += " " + remedy;
  return phrases;
}

}  // namespace warpscope::view
