// Rules about wasted memory traffic. Each uses per-instruction counts if there are any, and otherwise what the
// kernel's counters prove.
#include "analysis/rules/rule.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

using enum Metric;

constexpr double kSectorBytes = 32;
// A warp's contiguous access that is merely misaligned touches five sectors for four.
constexpr double kWastefulRatio = 1.5;
constexpr double kLeastWaste = 0.1;

using GlobalInputs =
    Inputs<kDuration, kGlobalLoadSectors, kGlobalStoreSectors, kGlobalLoadInstructions, kGlobalStoreInstructions>;
using SharedInputs = Inputs<kWavefronts, kSharedWavefronts, kBankConflicts>;
using LocalInputs =
    Inputs<kLocalLoadSectors, kLocalStoreSectors, kGlobalLoadSectors, kGlobalStoreSectors, kSharedWavefronts>;
using AtomicInputs = Inputs<kAtomicsOfBusiestSlice, kAtomicsOfMeanSlice>;
// For the rules that first ask whether one of the four above explains the traffic.
using TrafficInputs = Inputs<kDuration, kGlobalLoadSectors, kGlobalStoreSectors, kGlobalLoadInstructions,
                             kGlobalStoreInstructions, kWavefronts, kSharedWavefronts, kBankConflicts,
                             kLocalLoadSectors, kLocalStoreSectors, kAtomicsOfBusiestSlice, kAtomicsOfMeanSlice>;

double excess(std::uint64_t actual, std::uint64_t ideal) {
  const bool wasteful = ideal > 0 && static_cast<double>(actual) >= kWastefulRatio * static_cast<double>(ideal);
  return wasteful ? static_cast<double>(actual - ideal) : 0;
}

std::optional<double> dram_bytes(const Evidence& evidence, const Inputs<kDuration>& inputs) {
  const std::optional<double> duration_ns = inputs.get<kDuration>();
  if (!evidence.dram || !duration_ns) return std::nullopt;
  return evidence.dram->bytes_per_second * *duration_ns / 1e9;
}

// The caches can merge scattered accesses, so DRAM is relieved only if it moved more than the kernel needs.
std::vector<Unit> relieved_by_coalescing(const Evidence& evidence, const Inputs<kDuration>& inputs,
                                         double needed_sectors) {
  if (dram_bytes(evidence, inputs).value_or(0) > kWastefulRatio * needed_sectors * kSectorBytes)
    return {Unit::kL1, Unit::kL2, Unit::kDram};
  return {Unit::kL1, Unit::kL2};
}

std::optional<Finding> uncoalesced_instructions(const Evidence& evidence, const GlobalInputs& inputs) {
  const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    return excess(each.counts.global_sectors, each.counts.ideal_global_sectors);
  });
  const InstructionCounts& all = evidence.source->sum.counts;
  const auto total = static_cast<double>(all.global_sectors + all.local_sectors);
  if (!waste.culprit || waste.total < kLeastWaste * total) return std::nullopt;
  const double times_needed = ratio(waste.worst->counts.global_sectors, waste.worst->counts.ideal_global_sectors);
  return with_gain(
      {.facts = UncoalescedAccess{*waste.culprit, times_needed, waste.total / total, total}, .line = waste.line()},
      evidence.load, relieved_by_coalescing(evidence, inputs, total - waste.total), waste.total / total,
      waste.sample_share);
}

std::optional<Finding> uncoalesced_global(const Evidence& evidence, const GlobalInputs& inputs) {
  if (evidence.has_counts()) return uncoalesced_instructions(evidence, inputs);

  // The widest access, 16 bytes in each thread, needs 16 sectors, and two more if it is misaligned.
  constexpr double kMostNeeded = 16;
  constexpr double kMostIfMisaligned = kMostNeeded + 2;
  // With more than a sector for each thread, some came from generic or asynchronous accesses, which were not counted.
  constexpr double kMostPossible = 32.1;
  const auto loaded = inputs.get<kGlobalLoadSectors>();
  const auto stored = inputs.get<kGlobalStoreSectors>();
  const auto loads = inputs.get<kGlobalLoadInstructions>();
  const auto stores = inputs.get<kGlobalStoreInstructions>();
  if (!loaded || !stored || !loads || !stores) return std::nullopt;

  double wasted = 0;
  const auto if_wasteful = [&](double sectors, double requests) -> std::optional<double> {
    if (sectors <= kMostIfMisaligned * requests || sectors > kMostPossible * requests) return std::nullopt;
    wasted += sectors - kMostNeeded * requests;
    return sectors / requests;
  };
  const UncoalescedKernel facts{if_wasteful(*loaded, *loads), if_wasteful(*stored, *stores)};
  const double total = *loaded + *stored;
  if (wasted <= kLeastWaste * total) return std::nullopt;
  return with_gain({.facts = facts, .wants_source = true}, evidence.load,
                   relieved_by_coalescing(evidence, inputs, total - wasted), wasted / total);
}

std::optional<Finding> bank_conflicts(const Evidence& evidence, const SharedInputs& inputs) {
  const std::optional<double> all_wavefronts = inputs.get<kWavefronts>();
  if (evidence.has_counts()) {
    const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      return sass::is_atomic(each.code) ? 0
                                        : excess(each.counts.shared_wavefronts, each.counts.ideal_shared_wavefronts);
    });
    const auto total = static_cast<double>(evidence.source->sum.counts.shared_wavefronts);
    if (!waste.culprit || waste.total < kLeastWaste * total) return std::nullopt;
    const double ways = ratio(waste.worst->counts.shared_wavefronts, waste.worst->counts.ideal_shared_wavefronts);
    return with_gain({.facts = BankConflicts{waste.culprit, ways, waste.total / total, total}, .line = waste.line()},
                     evidence.load, {Unit::kL1}, waste.total / std::max(total, all_wavefronts.value_or(0)),
                     waste.sample_share);
  }

  // This counter also counts lost arbitration against fills, so only a large share proves conflicts.
  constexpr double kLeastProvenShare = 0.35;
  const std::optional<double> conflicts = inputs.get<kBankConflicts>();
  const std::optional<double> shared = inputs.get<kSharedWavefronts>();
  if (!conflicts || !shared || !all_wavefronts || *shared <= 0) return std::nullopt;
  if (*conflicts < kLeastProvenShare * *shared || *conflicts > *shared) return std::nullopt;
  return with_gain(
      {.facts = BankConflicts{.wasted_share = *conflicts / *shared, .wavefronts = *shared}, .wants_source = true},
      evidence.load, {Unit::kL1}, *conflicts / std::max(*shared, *all_wavefronts));
}

std::optional<Finding> local_memory(const Evidence& evidence, const LocalInputs& inputs) {
  constexpr double kSectorsPerWavefront = 4;
  Waste waste;
  double global = 0;
  if (evidence.has_counts()) {
    waste = locate_waste(*evidence.source,
                         [](const InstructionProfile& each) { return static_cast<double>(each.counts.local_sectors); });
    global = static_cast<double>(evidence.source->sum.counts.global_sectors);
  } else {
    const auto local_loaded = inputs.get<kLocalLoadSectors>();
    const auto local_stored = inputs.get<kLocalStoreSectors>();
    const auto global_loaded = inputs.get<kGlobalLoadSectors>();
    const auto global_stored = inputs.get<kGlobalStoreSectors>();
    if (!local_loaded || !local_stored || !global_loaded || !global_stored) return std::nullopt;
    waste.total = *local_loaded + *local_stored;
    global = *global_loaded + *global_stored;
  }
  const double others = global + kSectorsPerWavefront * inputs.get<kSharedWavefronts>().value_or(0);
  if (waste.total <= kLeastWaste * (waste.total + others)) return std::nullopt;
  const double share = waste.total / (waste.total + others);
  return with_gain(
      {.facts = LocalMemory{waste.culprit, waste.total * kSectorBytes, share, evidence.launch.shape.local_bytes},
       .line = waste.line(),
       .wants_source = !waste.culprit},
      evidence.load, {Unit::kL1, Unit::kL2, Unit::kDram}, share, waste.sample_share);
}

// L2 applies atomics to one address one after another, so contention shows as a few slices far busier than the rest.
std::optional<Finding> hot_atomic_slice(const Evidence& evidence, const AtomicInputs& inputs) {
  constexpr double kLeastPercent = 15;
  constexpr double kLeastTimesMean = 4;
  // Combining a warp's atomics leaves one in 32. A slice takes one for an address every other cycle at best.
  constexpr double kWorkRemoved = 31.0 / 32;
  constexpr double kCyclesPerAtomic = 2;
  const auto most = inputs.get<kAtomicsOfBusiestSlice>();
  const auto mean = inputs.get<kAtomicsOfMeanSlice>();
  if (!most || !mean || *most < kLeastPercent || *most < kLeastTimesMean * *mean) return std::nullopt;

  Waste waste;
  if (evidence.has_counts()) {
    waste = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
      const bool is_suspect = evidence.source->has_sass
                                  ? sass::is_atomic(each.code) && each.counts.shared_wavefronts == 0
                                  : each.counts.global_sectors > 0;
      return is_suspect ? static_cast<double>(each.counts.enabled_threads) : 0;
    });
  }
  const double busy = *most / 100;
  return with_gain({.facts = HotAtomicSlice{waste.culprit, busy}, .line = waste.line(), .wants_source = !waste.culprit},
                   evidence.load, {Unit::kL2, Unit::kL1}, kWorkRemoved, std::min(1.0, kCyclesPerAtomic * busy));
}

double turns_taken_at(const InstructionProfile& each) {
  constexpr std::uint64_t kMostThreadsInARetry = 20;
  constexpr std::uint64_t kLeastWavefrontsIfSerialised = 6;
  if (!sass::is_atomic(each.code)) return 0;
  const InstructionCounts& counts = each.counts;
  // A floating-point add in shared memory is a compare-and-swap loop, which losing threads go round again.
  const bool retries = sass::mnemonic(each.code).find("CAS") != std::string_view::npos &&
                       counts.enabled_threads < kMostThreadsInARetry * counts.executed;
  const bool is_serialised = counts.shared_wavefronts >= kLeastWavefrontsIfSerialised * counts.executed;
  return retries || is_serialised ? static_cast<double>(std::max(counts.shared_wavefronts, counts.executed)) : 0;
}

std::optional<Finding> atomic_contention(const Evidence& evidence, const AtomicInputs& inputs) {
  constexpr double kWorkRemoved = 0.9;
  if (std::optional<Finding> finding = hot_atomic_slice(evidence, inputs)) return finding;
  if (!evidence.has_counts() || !evidence.source->has_sass) return std::nullopt;
  const Waste waste = locate_waste(*evidence.source, turns_taken_at);
  if (!waste.culprit || waste.sample_share < kLeastWaste) return std::nullopt;
  return with_gain({.facts = SerialisedAtomic{*waste.culprit, waste.sample_share}, .line = waste.line()}, evidence.load,
                   {Unit::kL1, Unit::kIssue, Unit::kAlu}, kWorkRemoved, waste.sample_share);
}

bool is_explained_by_waste(const Evidence& evidence, const TrafficInputs& inputs) {
  const std::array findings = {uncoalesced_global(evidence, inputs), bank_conflicts(evidence, inputs),
                               local_memory(evidence, inputs), atomic_contention(evidence, inputs)};
  return std::ranges::any_of(findings, [](const auto& finding) { return finding && !finding->wastes.empty(); });
}

// Whether shared memory takes most of L1's data path. Nothing if that is not known.
std::optional<bool> is_mostly_shared(const Inputs<kSharedWavefronts, kWavefronts>& inputs) {
  const std::optional<double> share = quotient(inputs.get<kSharedWavefronts>(), inputs.get<kWavefronts>());
  return share ? std::optional(*share > 0.5) : std::nullopt;
}

std::optional<Finding> cache_rereads(const Evidence& evidence, const TrafficInputs& inputs) {
  constexpr double kLeastCacheLoad = 0.4;
  constexpr double kLeastReads = 4;
  // Reads of shared memory go through L1's data path too, though they need no tag lookup and can be wider.
  constexpr double kWorkRemoved = 0.5;
  const std::optional<double> loaded = inputs.get<kGlobalLoadSectors>();
  const std::optional<double> fetched = dram_bytes(evidence, inputs);
  // From a warm cache, even data that is read once needs no DRAM.
  if (!loaded || !fetched || *fetched <= 0 || !evidence.from_cold_cache) return std::nullopt;
  if (is_mostly_shared(inputs).value_or(true)) return std::nullopt;
  if (std::max(evidence.load[Unit::kL1], evidence.load[Unit::kL2]) < kLeastCacheLoad) return std::nullopt;
  if (*loaded * kSectorBytes / *fetched < kLeastReads || is_explained_by_waste(evidence, inputs)) return std::nullopt;

  Waste waste;
  if (evidence.has_counts()) {
    waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      return static_cast<double>(each.counts.global_sectors);
    });
  }
  return with_gain(
      {.facts = CacheRereads{waste.culprit, *loaded * kSectorBytes, *fetched, evidence.load.uses_tensor_cores()},
       .line = waste.line(),
       .wants_source = !waste.culprit},
      evidence.load, {Unit::kL1, Unit::kL2}, kWorkRemoved, waste.sample_share);
}

std::optional<Finding> shared_rereads(const Evidence& evidence, const TrafficInputs& inputs) {
  constexpr double kLeastReads = 4;
  constexpr double kMostFmaBesideL1 = 0.5;
  constexpr double kWorkRemoved = 0.75;
  const Load& load = evidence.load;
  if (!evidence.has_counts() || load.busiest() != Unit::kL1 || load[Unit::kL1] < kBusy) return std::nullopt;
  if (!is_mostly_shared(inputs).value_or(false) || is_explained_by_waste(evidence, inputs)) return std::nullopt;

  const Waste loads = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    return sass::opcode(each.code) == "LDS" ? static_cast<double>(each.counts.shared_wavefronts) : 0;
  });
  const double others = static_cast<double>(evidence.source->sum.counts.shared_wavefronts) - loads.total;
  if (!loads.culprit || loads.total < kLeastReads * others || load[Unit::kFma] > kMostFmaBesideL1 * load[Unit::kL1])
    return std::nullopt;
  const SharedRereads facts{*loads.culprit, loads.total / std::max(others, 1.0), load[Unit::kL1], load[Unit::kFma]};
  return with_gain({.facts = facts, .line = loads.line()}, load, {Unit::kL1}, kWorkRemoved, loads.sample_share);
}

}  // namespace

std::vector<Rule> memory_rules() {
  return {
      {"uncoalesced-global", "A warp's global accesses touch more sectors than their data needs", uncoalesced_global},
      {"bank-conflicts", "A warp's shared memory accesses fall in the same bank", bank_conflicts},
      {"local-memory", "Arrays indexed at run time, or spilled registers, go through memory", local_memory},
      {"atomic-contention", "Atomics queue for the same addresses", atomic_contention},
      {"cache-rereads", "The caches are busy serving the same global data again", cache_rereads},
      {"shared-rereads", "Shared memory is busy serving values that registers could hold", shared_rereads},
  };
}

}  // namespace warpscope
