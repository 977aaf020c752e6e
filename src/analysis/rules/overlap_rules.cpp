// Rules about waits for memory that more loads in flight would hide.
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

using enum Metric;

constexpr double kWidestLoadBytes = 16;

// The share of a narrow access that goes if each thread takes 16 bytes at once. Threads that read one value, or
// scattered ones, cannot.
double saved_by_widening(const InstructionProfile& each, bool is_product) {
  const InstructionCounts& counts = each.counts;
  const unsigned width = sass::width_of(each.code);
  const bool is_contiguous = counts.global_sectors < 2 * counts.ideal_global_sectors &&
                             2 * counts.ideal_global_sectors * 32 > counts.enabled_threads * width;
  const bool is_global = sass::is_one_of(each.code, {"LDG", "LDGSTS", "STG"}) && is_contiguous;
  // A product's tiles can be laid out in shared memory as its threads read them.
  const bool is_shared = is_product && sass::is_one_of(each.code, {"LDS", "STS"});
  return width <= 4 && counts.enabled_threads > 0 && (is_global || is_shared) ? 1 - width / kWidestLoadBytes : 0;
}

std::optional<Finding> narrow_instructions(const Evidence& evidence, double all_wavefronts) {
  const SourceProfile& source = *evidence.source;
  const bool is_product = evidence.tensor || evidence.fma_product;
  const Waste loads = locate_waste(source, [](const InstructionProfile& each) {
    return sass::opcode(each.code) == "STG"
               ? 0
               : saved_by_widening(each, false) * static_cast<double>(each.counts.executed);
  });
  const double all_loads =
      executions_of_opcodes(source, {"LDG", "LDGSTS"}).total + executions_of(source, sass::is_bulk_load).total;
  if (!loads.culprit || loads.total < all_loads / 2) return std::nullopt;

  double samples = 0;
  double instructions = 0;
  double wavefronts = 0;
  for (const InstructionProfile& each : source.instructions) {
    const double saved = saved_by_widening(each, is_product);
    const auto executed = static_cast<double>(each.counts.executed);
    // A product's loads of a tile are in flight together, so wider ones wait as long, unless the narrow ones fill up
    // the registers. In shared memory a wide access takes at least two wavefronts for four narrow ones.
    const bool waits_as_long = is_product && sass::width_of(each.code) == 4;
    const double blamed = static_cast<double>(each.blamed) - (waits_as_long ? each.blamed_for("long_scoreboard") : 0);
    samples += (each.counts.shared_wavefronts > 0 && waits_as_long ? std::min(saved, 0.5) : saved) * blamed;
    instructions += saved * executed;
    // A wavefront carries 128 bytes, which a warp's four-byte access to global memory fills already.
    const double filled = std::min(1.0, sass::width_of(each.code) / 4.0);
    if (saved > 0)
      wavefronts += std::max(static_cast<double>(each.counts.shared_wavefronts), executed) - executed * filled;
  }
  // Each global access also computes an address, and takes its turn of a loop.
  const double issued =
      std::min(1.0, (instructions + 2 * loads.total) / static_cast<double>(source.sum.counts.executed));
  Fix fix{relief_of({Unit::kIssue, Unit::kAlu}, issued), evidence.share_of_samples(samples)};
  fix.warp_time += (1 - fix.warp_time) * 2 * loads.total / static_cast<double>(source.sum.counts.executed);
  fix.relief[Unit::kL1] = std::max(quotient(wavefronts, all_wavefronts).value_or(0), issued);
  const bool includes_shared = is_product && !evidence.tensor;
  return with_gain(
      {.facts = NarrowLoads{loads.culprit, static_cast<double>(sass::width_of(loads.worst->code)), includes_shared},
       .line = loads.line()},
      evidence, fix);
}

// A warp waits as long for a narrow load as for a wide one, so the bytes in flight decide the bandwidth.
std::optional<Finding> narrow_loads(
    const Evidence& evidence,
    const Inputs<kDuration, kGlobalLoadSectors, kGlobalLoadInstructions, kWavefronts, kAtomicsOfBusiestSlice>& inputs) {
  // A misaligned load of four bytes touches five sectors.
  constexpr double kMostSectors = 5;
  constexpr double kMostReads = 4;
  const std::optional<double> loaded = inputs.get<kGlobalLoadSectors>();
  const std::optional<double> reads = quotient(loaded.value_or(0) * kSectorBytes, evidence.dram_bytes());
  const bool streams = reads && *reads < kMostReads;
  if (evidence.has_code()) {
    // Data that the caches serve many times over wants a tile first.
    const bool is_tiled = evidence.source->sum.counts.shared_wavefronts > 0;
    return streams || is_tiled || !evidence.from_cold_cache
               ? narrow_instructions(evidence, inputs.get<kWavefronts>().value_or(0))
               : std::nullopt;
  }
  const std::optional<double> sectors = quotient(loaded, inputs.get<kGlobalLoadInstructions>());
  if (!sectors || *sectors > kMostSectors || !streams || *reads < 1 / kMostReads || !evidence.load.complete() ||
      evidence.load.compute >= kBusy)
    return std::nullopt;
  constexpr double kMostPercentInAtomics = 1;
  if (!inputs.get<kDuration>() || inputs.get<kAtomicsOfBusiestSlice>().value_or(100) > kMostPercentInAtomics)
    return std::nullopt;
  // With no stalls to go by, and no atomics to blame, the time in which no SM is busy is taken for waits for those
  // loads.
  const double waits = 1 - evidence.load.compute.value_or(1);
  return with_gain({.facts = NarrowLoads{.bytes = std::min(*sectors, 4.0)}, .wants_source = true}, evidence,
                   {.warp_time = waits * (1 - *sectors / kWidestLoadBytes)});
}

bool has_producers(const SourceProfile& source) { return source.roles.contains(Role::kProducer); }

// An mbarrier takes arrivals one at a time, so a buffer that every consumer thread releases comes free late. The
// consumers then wait for its next load.
std::optional<Finding> costly_barrier(const Evidence& evidence) {
  constexpr std::uint64_t kLeastThreads = 16;
  if (!evidence.has_code() || !has_producers(*evidence.source)) return std::nullopt;
  const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    const bool is_by_all = each.counts.enabled_threads >= kLeastThreads * each.counts.executed;
    return sass::mnemonic(each.code).starts_with("SYNCS.ARRIVE") && is_by_all
               ? static_cast<double>(each.counts.enabled_threads)
               : 0;
  });
  const double waits = evidence.share_in({kAsyncCopyWait}).value_or(0);
  if (!waste.culprit || waits <= 0) return std::nullopt;
  return with_gain({.facts = CostlyBarrier{*waste.culprit, waits}, .line = waste.line()}, evidence,
                   {.warp_time = waits});
}

// A product has arithmetic enough to hide its loads, so any wait for them is lost time.
std::optional<Finding> shallow_pipeline(const Evidence& evidence,
                                        const Inputs<kWavefronts, kSharedWavefronts>& inputs) {
  constexpr std::int64_t kUsualStages = 3;
  constexpr double kLeastWaits = 0.05;
  ShallowPipeline facts{.stages = evidence.constant("num_stages")};
  // A load into registers takes wavefronts of its own, which an asynchronous copy does without.
  const double through_registers = 1 - quotient(inputs.get<kSharedWavefronts>(), inputs.get<kWavefronts>()).value_or(1);
  if (!evidence.has_code() || !evidence.is_sampled) {
    if (!evidence.tensor || facts.stages.value_or(kUsualStages) >= kUsualStages) return std::nullopt;
    const double working = std::max(evidence.nearness(Unit::kTensor), evidence.nearness(Unit::kIssue));
    return with_gain({.facts = facts, .wants_source = true}, evidence, {{{Unit::kL1, through_registers}}, 1 - working});
  }
  const SourceProfile& source = *evidence.source;
  if ((!evidence.tensor && !evidence.fma_product) || costly_barrier(evidence)) return std::nullopt;
  const Waste waste = locate_waste(source, [](const InstructionProfile& each) {
    return each.blamed_for(kAsyncCopyWait) +
           (sass::opcode(each.code) == "LDG" ? each.blamed_for("long_scoreboard") : 0);
  });
  const double waits = evidence.share_of_samples(waste.total);
  if (!waste.culprit || waits < kLeastWaits) return std::nullopt;
  facts.culprit = waste.culprit;
  facts.wait_share = waits;
  facts.is_asynchronous = sass::opcode(waste.worst->code) != "LDG";
  facts.has_tma = sass::is_bulk_load(waste.worst->code);
  facts.has_producers = has_producers(source);
  return with_gain({.facts = facts, .line = waste.line()}, evidence,
                   {{{Unit::kL1, facts.is_asynchronous ? 0 : through_registers}}, waits});
}

}  // namespace

std::vector<Rule> overlap_rules() {
  return {
      {"narrow-loads", Audience::kAuthors, "Each thread loads too few bytes at a time to keep memory busy",
       narrow_loads},
      {"shallow-pipeline", Audience::kAuthors, "A matrix product waits for each tile in turn", shallow_pipeline},
      {"costly-barrier", Audience::kCudaAuthors, "Every consumer thread arrives at an mbarrier, where one would do",
       costly_barrier},
  };
}

}  // namespace warpscope
