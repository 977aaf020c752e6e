// Rules about wasted memory traffic. Each uses per-instruction counts if there are any, and otherwise what the
// kernel's counters prove.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/quantity.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

constexpr double kSectorBytes = 32;
// A warp's contiguous access that is merely misaligned touches five sectors for four.
constexpr double kWastefulRatio = 1.5;
constexpr double kLeastWaste = 0.1;

double excess(std::uint64_t actual, std::uint64_t ideal) {
  const bool wasteful = ideal > 0 && static_cast<double>(actual) >= kWastefulRatio * static_cast<double>(ideal);
  return wasteful ? static_cast<double>(actual - ideal) : 0;
}

std::optional<double> sectors(const LaunchView& view, const std::string& space, const std::string& operation) {
  return view["l1tex__t_sectors_pipe_lsu_mem_" + space + "_op_" + operation + ".sum"];
}

std::optional<double> dram_bytes(const LaunchView& view) {
  const std::optional<Bandwidth> bandwidth = dram_bandwidth(view);
  const std::optional<double> duration_ns = view[kDurationMetric];
  return bandwidth && duration_ns ? std::optional(bandwidth->bytes_per_second * *duration_ns / 1e9) : std::nullopt;
}

// The caches can merge scattered accesses, so DRAM is relieved only if it moved more than the kernel needs.
std::vector<Unit> relieved_by_coalescing(const LaunchView& view, double needed_sectors) {
  if (dram_bytes(view).value_or(0) > kWastefulRatio * needed_sectors * kSectorBytes)
    return {Unit::kL1, Unit::kL2, Unit::kDram};
  return {Unit::kL1, Unit::kL2};
}

std::optional<Finding> uncoalesced_global(const Evidence& evidence) {
  constexpr const char* kHeadline = "Slowed by uncoalesced global accesses";
  constexpr const char* kRemedy =
      "Make neighbouring threads touch neighbouring addresses: let threadIdx.x run along the contiguous dimension, or "
      "stage a tile in shared memory.";
  const LaunchView& view = evidence.view;
  if (evidence.has_counts()) {
    const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      return excess(each.counts.global_sectors, each.counts.ideal_global_sectors);
    });
    const InstructionCounts& all = evidence.source->sum.counts;
    const auto total = static_cast<double>(all.global_sectors + all.local_sectors);
    if (waste.worst == nullptr || waste.total < kLeastWaste * total) return std::nullopt;
    const InstructionCounts& worst = waste.worst->counts;
    return with_gain(
        {.headline = kHeadline,
         .message = fmt::format(
             "{} touches {:.1f} times the sectors that its data needs.{} In all, {} of {} sectors are waste. {}",
             waste.place, ratio(worst.global_sectors, worst.ideal_global_sectors), waste.others,
             say_percent(waste.total / total), say_count(total), kRemedy),
         .line = waste.line},
        evidence.load, relieved_by_coalescing(view, total - waste.total), waste.total / total, waste.sample_share);
  }

  // The widest access, 16 bytes in each thread, needs 16 sectors.
  constexpr double kMostNeeded = 16;
  double total = 0;
  double wasted = 0;
  std::string worst;
  for (const auto& [operation, words] : {std::pair{"ld", "load"}, std::pair{"st", "store"}}) {
    const std::optional<double> touched = sectors(view, "global", operation);
    const auto requests = view[fmt::format("smsp__inst_executed_op_global_{}.sum", operation)];
    if (!touched || !requests) return std::nullopt;
    total += *touched;
    // With more than a sector for each thread, some came from generic or asynchronous accesses, which were not counted.
    if (*touched <= (kMostNeeded + 2) * *requests || *touched > 32.1 * *requests) continue;
    wasted += *touched - kMostNeeded * *requests;
    worst += fmt::format("A warp's global {} touches {:.1f} sectors on average. ", words, *touched / *requests);
  }
  if (wasted <= kLeastWaste * total) return std::nullopt;
  return with_gain({.headline = kHeadline,
                    .message = worst + "Contiguous floats need 4, and no access needs more than 16. " + kRemedy,
                    .wants_source = true},
                   evidence.load, relieved_by_coalescing(view, total - wasted), wasted / total);
}

std::optional<Finding> bank_conflicts(const Evidence& evidence) {
  constexpr const char* kHeadline = "Slowed by bank conflicts";
  constexpr const char* kRemedy =
      "Pad each row of the shared array by one element, or swizzle the index, so that a warp's addresses fall in "
      "different banks.";
  const std::optional<double> all_wavefronts = evidence.view["l1tex__data_pipe_lsu_wavefronts.sum"];
  if (evidence.has_counts()) {
    const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
      return sass::is_atomic(each.code) ? 0
                                        : excess(each.counts.shared_wavefronts, each.counts.ideal_shared_wavefronts);
    });
    const auto total = static_cast<double>(evidence.source->sum.counts.shared_wavefronts);
    if (waste.worst == nullptr || waste.total < kLeastWaste * total) return std::nullopt;
    const InstructionCounts& worst = waste.worst->counts;
    return with_gain(
        {.headline = kHeadline,
         .message = fmt::format(
             "{} causes {:.3g}-way bank conflicts.{} In all, {} of {} shared memory wavefronts are waste. {}",
             waste.place, ratio(worst.shared_wavefronts, worst.ideal_shared_wavefronts), waste.others,
             say_percent(waste.total / total), say_count(total), kRemedy),
         .line = waste.line},
        evidence.load, {Unit::kL1}, waste.total / std::max(total, all_wavefronts.value_or(0)), waste.sample_share);
  }

  // This counter also counts lost arbitration against fills, so only a large share proves conflicts.
  const std::optional<double> conflicts = evidence.view["l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"];
  const std::optional<double> shared = evidence.view["l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"];
  if (!conflicts || !shared || !all_wavefronts || *shared <= 0 || *conflicts < 0.35 * *shared || *conflicts > *shared)
    return std::nullopt;
  return with_gain({.headline = kHeadline,
                    .message = fmt::format("{} of {} shared memory wavefronts come from bank conflicts. {}",
                                           say_percent(*conflicts / *shared), say_count(*shared), kRemedy),
                    .wants_source = true},
                   evidence.load, {Unit::kL1}, *conflicts / std::max(*shared, *all_wavefronts));
}

std::optional<Finding> local_memory(const Evidence& evidence) {
  const LaunchView& view = evidence.view;
  Waste waste;
  double global = 0;
  if (evidence.has_counts()) {
    waste = locate_waste(*evidence.source,
                         [](const InstructionProfile& each) { return static_cast<double>(each.counts.local_sectors); });
    global = static_cast<double>(evidence.source->sum.counts.global_sectors);
  } else {
    for (const char* operation : {"ld", "st"}) {
      if (!sectors(view, "local", operation) || !sectors(view, "global", operation)) return std::nullopt;
      waste.total += sectors(view, "local", operation).value_or(0);
      global += sectors(view, "global", operation).value_or(0);
    }
  }
  // A wavefront of shared memory carries four sectors.
  const double others = global + 4 * view["l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"].value_or(0);
  if (waste.total <= kLeastWaste * (waste.total + others)) return std::nullopt;
  const double share = waste.total / (waste.total + others);
  return with_gain(
      {.headline = "Slowed by local memory",
       .message = fmt::format(
           "{} uses local memory.{} In all that is {}, or {} of the traffic through L1, for {} bytes in each "
           "thread. An array lives there if it is indexed at run time: unroll its loops so that "
           "the indices are constants, or move it to shared memory. If ptxas -v reports spills, "
           "allow more registers or keep fewer values live.",
           waste.worst != nullptr ? waste.place : "The kernel", waste.others,
           say_amount(waste.total * kSectorBytes, "B"), say_percent(share), view.launch.shape.local_bytes),
       .line = waste.line,
       .wants_source = waste.worst == nullptr},
      evidence.load, {Unit::kL1, Unit::kL2, Unit::kDram}, share, waste.sample_share);
}

// L2 applies atomics to one address one after another, so contention shows as a few slices far busier than the rest.
std::optional<double> hottest_atomic_slice(const LaunchView& view) {
  const auto most = view["lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"];
  const auto mean = view["lts__d_atomic_input_cycles_active.avg.pct_of_peak_sustained_elapsed"];
  return most && mean && *most >= 15 && *most >= 4 * *mean ? std::optional(*most / 100) : std::nullopt;
}

std::optional<Finding> atomic_contention(const Evidence& evidence) {
  constexpr const char* kHeadline = "Slowed by contended atomics";
  constexpr const char* kRemedy =
      "Combine values within the warp or block first and issue one atomic for the group, or spread the counters over "
      "more addresses.";
  const bool has_code = evidence.has_counts() && evidence.source->has_sass;
  if (const std::optional<double> slice = hottest_atomic_slice(evidence.view)) {
    const Waste waste =
        !evidence.has_counts() ? Waste{} : locate_waste(*evidence.source, [&](const InstructionProfile& each) {
          const bool suspect = has_code ? sass::is_atomic(each.code) && each.counts.shared_wavefronts == 0
                                        : each.counts.global_sectors > 0;
          return suspect ? static_cast<double>(each.counts.enabled_threads) : 0;
        });
    Finding finding{
        .headline = kHeadline,
        .message = fmt::format("{} piles atomics onto a few addresses.{} One L2 slice spends {} of its time on "
                               "them while most others idle. {}",
                               waste.worst != nullptr ? waste.place : "The kernel", waste.others, say_percent(*slice),
                               kRemedy),
        .line = waste.line,
        .wants_source = waste.worst == nullptr};
    // Combining a warp's atomics leaves one in 32. A slice takes one for an address every other cycle at best.
    return with_gain(std::move(finding), evidence.load, {Unit::kL2, Unit::kL1}, 31.0 / 32, std::min(1.0, 2 * *slice));
  }
  if (!has_code) return std::nullopt;

  const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    if (!sass::is_atomic(each.code)) return 0.0;
    // A floating-point add in shared memory is a compare-and-swap loop, which losing threads go round again.
    const bool retries = sass::mnemonic(each.code).find("CAS") != std::string_view::npos &&
                         each.counts.enabled_threads < 20 * each.counts.executed;
    const bool serialised = each.counts.shared_wavefronts >= 6 * each.counts.executed;
    return retries || serialised ? static_cast<double>(std::max(each.counts.shared_wavefronts, each.counts.executed))
                                 : 0;
  });
  if (waste.worst == nullptr || waste.sample_share < kLeastWaste) return std::nullopt;
  return with_gain(
      {.headline = kHeadline,
       .message = fmt::format(
           "{} makes the threads of a warp take turns at an atomic.{} It accounts for {} of the samples. {}",
           waste.place, waste.others, say_percent(waste.sample_share), kRemedy),
       .line = waste.line},
      evidence.load, {Unit::kL1, Unit::kIssue, Unit::kAlu}, 0.9, waste.sample_share);
}

bool explained_by_waste(const Evidence& evidence) {
  return std::ranges::any_of(std::array{uncoalesced_global, bank_conflicts, local_memory, atomic_contention},
                             [&](auto rule) {
                               const std::optional<Finding> finding = rule(evidence);
                               return finding && !finding->wastes.empty();
                             });
}

// The share of L1's data path that shared memory takes.
std::optional<double> shared_share(const LaunchView& view) {
  static const Formula kShare("l1tex__data_pipe_lsu_wavefronts_mem_shared.sum / l1tex__data_pipe_lsu_wavefronts.sum");
  return view(kShare);
}

std::optional<Finding> cache_rereads(const Evidence& evidence) {
  const LaunchView& view = evidence.view;
  const std::optional<double> loaded = sectors(view, "global", "ld");
  const std::optional<double> fetched = dram_bytes(view);
  // From a warm cache, even data that is read once needs no DRAM.
  if (!loaded || !fetched || *fetched <= 0 || !view.profile.settings.evict_cache ||
      shared_share(view).value_or(1) > 0.5 || std::max(evidence.load[Unit::kL1], evidence.load[Unit::kL2]) < 0.4) {
    return std::nullopt;
  }
  const double reads = *loaded * kSectorBytes / *fetched;
  if (reads < 4 || explained_by_waste(evidence)) return std::nullopt;
  const Waste waste =
      !evidence.has_counts() ? Waste{} : locate_waste(*evidence.source, [](const InstructionProfile& each) {
        return static_cast<double>(each.counts.global_sectors);
      });
  // A tensor kernel is tiled already. It fills L1 only if its loads are narrow.
  const char* remedy =
      evidence.load.uses_tensor_cores()
          ? "Load the operands 16 bytes at a time. A library can do so only if the matrices' sizes are multiples of 8, "
            "so pad them."
          : "Tile the loop: let each block load a tile into shared memory once and reuse it from there.";
  // Reads of shared memory go through L1's data path too, though they need no tag lookup and can be wider.
  return with_gain(
      {.headline = "Limited by re-reading global memory",
       .message = fmt::format("{} loads the same data again and again: {} through the caches for {} from DRAM. {}",
                              waste.worst != nullptr ? waste.place : "The kernel",
                              say_amount(*loaded * kSectorBytes, "B"), say_amount(*fetched, "B"), remedy),
       .line = waste.line,
       .wants_source = waste.worst == nullptr},
      evidence.load, {Unit::kL1, Unit::kL2}, 0.5, waste.sample_share);
}

std::optional<Finding> shared_rereads(const Evidence& evidence) {
  if (!evidence.has_counts() || evidence.load.busiest() != Unit::kL1 || evidence.load[Unit::kL1] < kBusy ||
      shared_share(evidence.view).value_or(0) <= 0.5 || explained_by_waste(evidence)) {
    return std::nullopt;
  }
  const auto wavefronts_of = [](std::string_view opcode) {
    return [opcode](const InstructionProfile& each) {
      return sass::opcode(each.code) == opcode ? static_cast<double>(each.counts.shared_wavefronts) : 0;
    };
  };
  const Waste loads = locate_waste(*evidence.source, wavefronts_of("LDS"));
  const double others = static_cast<double>(evidence.source->sum.counts.shared_wavefronts) - loads.total;
  if (loads.worst == nullptr || loads.total < 4 * others || evidence.load[Unit::kFma] > 0.5 * evidence.load[Unit::kL1])
    return std::nullopt;
  return with_gain({.headline = "Limited by re-reading shared memory",
                    .message = fmt::format(
                        "{} reads shared memory {:.0f} times for each write, which keeps it {} busy while the FMA "
                        "pipe is {} busy. Block in registers: let each thread compute several outputs, such as "
                        "4 x 4, so that a value that it loads is used several times.",
                        loads.place, loads.total / std::max(others, 1.0), say_percent(evidence.load[Unit::kL1]),
                        say_percent(evidence.load[Unit::kFma])),
                    .line = loads.line},
                   evidence.load, {Unit::kL1}, 0.75, loads.sample_share);
}

constexpr Rule kRules[] = {
    {"uncoalesced-global", "A warp's global accesses touch more sectors than their data needs", uncoalesced_global},
    {"bank-conflicts", "A warp's shared memory accesses fall in the same bank", bank_conflicts},
    {"local-memory", "Arrays indexed at run time, or spilled registers, go through memory", local_memory},
    {"atomic-contention", "Atomics queue for the same addresses", atomic_contention},
    {"cache-rereads", "The caches are busy serving the same global data again", cache_rereads},
    {"shared-rereads", "Shared memory is busy serving values that registers could hold", shared_rereads},
};

}  // namespace

std::span<const Rule> memory_rules() { return kRules; }

}  // namespace warpscope
