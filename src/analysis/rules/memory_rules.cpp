// Rules about wasted memory traffic. Each uses per-instruction counts if there are any, and otherwise what the
// kernel's counters prove.
#include "analysis/metrics/peaks.h"
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

using enum Metric;

// A warp's contiguous access that is merely misaligned touches five sectors for four.
constexpr double kWastefulRatio = 1.5;
constexpr double kLeastWaste = 0.1;
// Combining a warp's atomics leaves one in 32.
constexpr double kSavedByCombining = 31.0 / 32;

using GlobalInputs = Inputs<kBytesFromL2, kWritebackActivity, kElapsedCycles, kGlobalLoadSectors, kGlobalStoreSectors,
                            kGlobalLoadInstructions, kGlobalStoreInstructions>;
using SharedInputs = Inputs<kWavefronts, kSharedWavefronts, kBankConflicts>;
using LocalInputs =
    Inputs<kLocalLoadSectors, kLocalStoreSectors, kGlobalLoadSectors, kGlobalStoreSectors, kSharedWavefronts>;
using AtomicInputs = Inputs<kAtomicsOfBusiestSlice, kAtomicsOfMeanSlice>;

double excess(std::uint64_t actual, std::uint64_t ideal) {
  const bool wasteful = ideal > 0 && static_cast<double>(actual) >= kWastefulRatio * static_cast<double>(ideal);
  return wasteful ? static_cast<double>(actual - ideal) : 0;
}

// L1 merges scattered accesses to one sector, and L2 those that miss it. So each level is relieved only of what it
// carries beyond the kernel's needs. Bulk copies pass L1's tags by, and count in the traffic from L2.
Fix coalescing(const Evidence& evidence, const GlobalInputs& inputs, double sectors, double wasted) {
  const auto relief = [&](double carried) {
    return carried > 0 ? std::clamp(carried - (sectors - wasted), 0.0, wasted) / carried : 0;
  };
  const std::optional<double> from_l2 = inputs.get<kBytesFromL2>();
  const double through_l2 = from_l2 ? *from_l2 / kSectorBytes + inputs.get<kGlobalStoreSectors>().value_or(0) : sectors;
  const double share = wasted / std::max(sectors, through_l2);
  return {{{Unit::kL1, share},
           {Unit::kL2, relief(through_l2)},
           {Unit::kDram, relief(evidence.dram_bytes().value_or(0) / kSectorBytes)}},
          share * exposure_to_global(evidence)};
}

std::optional<Finding> uncoalesced_instructions(const Evidence& evidence, const GlobalInputs& inputs) {
  const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    return excess(each.counts.global_sectors, each.counts.ideal_global_sectors);
  });
  const InstructionCounts& all = evidence.source->sum.counts;
  const auto total = static_cast<double>(all.global_sectors + all.local_sectors);
  const Fix fix = coalescing(evidence, inputs, total, waste.total);
  if (!waste.culprit || fix.relief.at(Unit::kL1) < kLeastWaste) return std::nullopt;
  const double times_needed = ratio(waste.worst->counts.global_sectors, waste.worst->counts.ideal_global_sectors);
  return with_gain(
      {.facts = UncoalescedAccess{*waste.culprit, times_needed, waste.total / total, total}, .line = waste.line()},
      evidence, fix);
}

std::optional<Finding> uncoalesced_global(const Evidence& evidence, const GlobalInputs& inputs) {
  // Its loads of 16 and 32 bytes for each thread touch many sectors, and its caller has no layout to change.
  if (is_only_for_contiguous_tensors(evidence.name)) return std::nullopt;
  if (evidence.has_counts()) return uncoalesced_instructions(evidence, inputs);

  // The widest access, 16 bytes in each thread, needs 16 sectors.
  constexpr double kMostNeeded = 16;
  constexpr double kNeededByFloats = 4;
  constexpr double kMoreIfMisaligned = 2;
  // With more than a sector for each thread, some came from generic or asynchronous accesses, which were not counted.
  constexpr double kMostPossible = 32.1;
  const auto loaded = inputs.get<kGlobalLoadSectors>();
  const auto stored = inputs.get<kGlobalStoreSectors>();
  const auto loads = inputs.get<kGlobalLoadInstructions>();
  const auto stores = inputs.get<kGlobalStoreInstructions>();
  if (!loaded || !stored || !loads || !stores) return std::nullopt;

  double wasted = 0;
  // Far more sectors than even that are taken to come from accesses of four bytes, which are the commonest.
  double likely_wasted = 0;
  const auto if_wasteful = [&](double sectors, double requests, double needed) -> std::optional<double> {
    if (sectors <= (needed + kMoreIfMisaligned) * requests || sectors > kMostPossible * requests) return std::nullopt;
    wasted += sectors - needed * requests;
    likely_wasted += sectors - (sectors >= kWastefulRatio * needed * requests ? kNeededByFloats : needed) * requests;
    return sectors / requests;
  };
  // L1 hands the registers four sectors in a cycle at most, so those cycles bound what the loads asked for.
  const double cycles = inputs.get<kWritebackActivity>().value_or(0) / 100 * inputs.get<kElapsedCycles>().value_or(0);
  const double needed_by_load =
      cycles > 0 ? std::min(kMostNeeded, quotient(kNeededByFloats * cycles, loads).value_or(kMostNeeded)) : kMostNeeded;
  const UncoalescedKernel facts{if_wasteful(*loaded, *loads, needed_by_load),
                                if_wasteful(*stored, *stores, kMostNeeded)};
  const double total = *loaded + *stored;
  if (wasted <= kLeastWaste * total) return std::nullopt;
  // A thread that takes 32 bytes in two loads looks the same, but DRAM moves nothing needless for it. So DRAM is
  // relieved only of what is proved to be waste.
  Fix fix = coalescing(evidence, inputs, total, likely_wasted);
  fix.relief[Unit::kDram] = coalescing(evidence, inputs, total, wasted).relief.at(Unit::kDram);
  return with_gain({.facts = facts, .wants_source = true}, evidence, fix);
}

std::optional<Finding> bank_conflicts(const Evidence& evidence, const SharedInputs& inputs) {
  const std::optional<double> all_wavefronts = inputs.get<kWavefronts>();
  const auto padding = [&](double wasted, double shared) {
    return Fix{{{Unit::kL1, wasted / std::max(shared, all_wavefronts.value_or(0))}},
               wasted / shared * exposure_to_shared(evidence)};
  };
  if (evidence.has_counts()) {
    const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      // The wavefronts of an asynchronous copy follow the order in which its data arrives.
      return sass::is_atomic(each.code) || sass::opcode(each.code) == "LDGSTS"
                 ? 0
                 : excess(each.counts.shared_wavefronts, each.counts.ideal_shared_wavefronts);
    });
    const auto total = static_cast<double>(evidence.source->sum.counts.shared_wavefronts);
    if (!waste.culprit || waste.total < kLeastWaste * total) return std::nullopt;
    const double ways = ratio(waste.worst->counts.shared_wavefronts, waste.worst->counts.ideal_shared_wavefronts);
    return with_gain({.facts = BankConflicts{waste.culprit, ways, waste.total / total, total}, .line = waste.line()},
                     evidence, padding(waste.total, total));
  }

  // This counter also counts lost arbitration against fills, so only a large share proves conflicts.
  constexpr double kLeastProvenShare = 0.35;
  const std::optional<double> conflicts = inputs.get<kBankConflicts>();
  const std::optional<double> shared = inputs.get<kSharedWavefronts>();
  if (!conflicts || !shared || !all_wavefronts || *shared <= 0) return std::nullopt;
  if (*conflicts < kLeastProvenShare * *shared || *conflicts > *shared) return std::nullopt;
  return with_gain(
      {.facts = BankConflicts{.wasted_share = *conflicts / *shared, .wavefronts = *shared}, .wants_source = true},
      evidence, padding(*conflicts, *shared));
}

// An array is written at fixed places too, so any real share of computed ones means an array.
LocalMemory::Cause cause_of_local_traffic(const Evidence& evidence, double sectors) {
  constexpr std::uint32_t kMostRegisters = 255;
  using enum LocalMemory::Cause;
  if (!evidence.has_code())
    return evidence.author == Author::kTriton || evidence.launch.shape.registers == kMostRegisters ? kSpills : kUnknown;
  const Waste indexed = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    return sass::has_fixed_place_in_frame(each.code) ? 0 : static_cast<double>(each.counts.local_sectors);
  });
  return indexed.total > kLeastWaste * sectors ? kIndexedArray : kSpills;
}

// A spill's own line is only where the compiler chose to put it. The values that compete are live where registers are
// full.
std::optional<SourceLine> line_with_full_registers(const Evidence& evidence) {
  constexpr double kNearlyAll = 0.95;
  if (!evidence.has_code() || evidence.source->sum.live_registers == 0) return std::nullopt;
  const double full = kNearlyAll * evidence.source->sum.live_registers;
  return executions_of(*evidence.source, [&](const Instruction& code) { return code.live_registers >= full; }).line();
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
  // Shared memory's traffic goes no further than L1, and what DRAM moves beyond the global data is local.
  const double beyond_l1 = waste.total / (waste.total + global);
  const double needed_in_dram = quotient(global * kSectorBytes, evidence.dram_bytes()).value_or(1);
  const Fix fix{{{Unit::kL1, share}, {Unit::kL2, beyond_l1}, {Unit::kDram, std::max(beyond_l1, 1 - needed_in_dram)}},
                std::max(beyond_l1 * exposure_to_global(evidence), evidence.share_of_samples(waste.samples))};
  const LaunchShape& shape = evidence.launch.shape;
  const LocalMemory::Cause cause = cause_of_local_traffic(evidence, waste.total);
  return with_gain(
      {.facts = LocalMemory{waste.culprit, waste.total * kSectorBytes, share, shape.local_bytes, shape.registers, cause,
                            cause == LocalMemory::Cause::kSpills ? line_with_full_registers(evidence) : std::nullopt},
       .line = waste.line(),
       .wants_source = !waste.culprit},
      evidence, fix);
}

// L2 applies atomics to one address one after another, so contention shows as a few slices far busier than the rest.
std::optional<Finding> hot_atomic_slice(const Evidence& evidence, const AtomicInputs& inputs) {
  constexpr double kLeastPercent = 15;
  constexpr double kLeastTimesMean = 4;
  // A slice takes one atomic for an address every other cycle at best.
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
  const double exposure = std::min(1.0, kCyclesPerAtomic * busy);
  return with_gain({.facts = HotAtomicSlice{waste.culprit, busy}, .line = waste.line(), .wants_source = !waste.culprit},
                   evidence, {{{Unit::kL2, kSavedByCombining}}, kSavedByCombining * exposure});
}

double turns_taken_at(const InstructionProfile& each) {
  constexpr std::uint64_t kMostThreadsInARetry = 20;
  constexpr std::uint64_t kLeastWavefrontsIfSerialised = 6;
  // A sector holds eight words.
  constexpr std::uint64_t kLeastThreadsIfOneAddress = 16;
  if (!sass::is_atomic(each.code)) return 0;
  const InstructionCounts& counts = each.counts;
  // A floating-point add in shared memory is a compare-and-swap loop, which losing threads go round again.
  const bool retries = sass::mnemonic(each.code).find("CAS") != std::string_view::npos &&
                       counts.enabled_threads < kMostThreadsInARetry * counts.executed;
  const bool is_serialised = counts.shared_wavefronts >= kLeastWavefrontsIfSerialised * counts.executed;
  const bool shares_addresses =
      counts.global_sectors > 0 && counts.enabled_threads >= kLeastThreadsIfOneAddress * counts.global_sectors;
  return retries || is_serialised || shares_addresses
             ? static_cast<double>(std::max(counts.shared_wavefronts, counts.executed))
             : 0;
}

std::optional<Finding> atomic_contention(const Evidence& evidence, const AtomicInputs& inputs) {
  std::optional<Finding> in_slice = hot_atomic_slice(evidence, inputs);
  if (!evidence.has_code()) return in_slice;
  const Waste waste = locate_waste(*evidence.source, turns_taken_at);
  if (!waste.culprit) return in_slice;
  // A warp does not wait for an atomic whose result it needs no more, until it exits.
  const bool is_global = waste.worst->counts.global_sectors > 0;
  const double share =
      evidence.share_of_samples(waste.samples) + (is_global ? evidence.share_in({"drain"}).value_or(0) : 0);
  if (share < kLeastWaste) return in_slice;
  // All else that the warps ask of global memory queues behind those atomics.
  const double exposure = is_global ? std::max(share, exposure_to_global(evidence)) : share;
  const Finding in_warp =
      with_gain({.facts = SerialisedAtomic{*waste.culprit, std::min(share, 1.0)}, .line = waste.line()}, evidence,
                {relief_of({is_global ? Unit::kL2 : Unit::kL1, Unit::kIssue, Unit::kAlu}, kSavedByCombining),
                 kSavedByCombining * exposure});
  return in_slice && in_slice->gain >= in_warp.gain ? in_slice : in_warp;
}

// The bus is the limit while it is nearly full. Otherwise warps wait several times as long for it as for DRAM.
std::optional<Finding> host_memory(const Evidence& evidence) {
  if (evidence.bus_load < kLeastWaste) return std::nullopt;
  Waste waste;
  if (evidence.has_counts()) {
    waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      return each.counts.global_sectors > 0 ? static_cast<double>(each.blamed) : 0;
    });
  }
  const double rate = evidence.bus_load * bus_rate(evidence.gpu);
  const double exposure = std::max(std::min(1.0, evidence.bus_load), exposure_to_global(evidence));
  const double time_in_dram = quotient(rate, dram_peak(evidence.gpu.info)).value_or(0);
  return with_gain(
      {.facts = HostMemory{waste.culprit, rate * evidence.duration_ns.value_or(0) / 1e9, rate}, .line = waste.line()},
      evidence, {.warp_time = exposure - time_in_dram, .frees_bus = true});
}

}  // namespace

std::vector<Rule> memory_rules() {
  return {
      {"uncoalesced-global", Audience::kAuthorsAndFrameworkUsers,
       "A warp's global accesses touch more sectors than their data needs", uncoalesced_global},
      {"bank-conflicts", Audience::kCudaAuthors, "A warp's shared memory accesses fall in the same bank",
       bank_conflicts},
      {"local-memory", Audience::kAuthors, "Arrays indexed at run time, or spilled registers, go through memory",
       local_memory},
      {"atomic-contention", Audience::kAuthorsAndFrameworkUsers, "Atomics queue for the same addresses",
       atomic_contention},
      {"host-memory", Audience::kCallers, "The kernel reads or writes host memory over the bus", host_memory},
  };
}

}  // namespace warpscope
