// Global accesses that the counts of each instruction prove to be needless.
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

// Taking accesses away relieves the caches of their sectors. DRAM never saw the repeats.
Fix without_sectors(double share, double warp_time) { return {relief_of({Unit::kL1, Unit::kL2}, share), warp_time}; }

// Scattered atomics have addresses that depend on the data, and cannot simply be added up first.
std::optional<Finding> many_atomics(const Evidence& evidence) {
  constexpr double kLeastShare = 1.0 / 3;
  constexpr double kLeastRepeats = 8;
  if (!evidence.has_code() || !evidence.from_cold_cache || !evidence.dram_bytes()) return std::nullopt;
  const Waste atomics = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    const bool is_coalesced = each.counts.global_sectors <= each.counts.ideal_global_sectors * 3 / 2;
    return sass::is_atomic(each.code) && is_coalesced ? static_cast<double>(each.counts.global_sectors) : 0;
  });
  const auto sectors = static_cast<double>(evidence.source->sum.counts.global_sectors);
  if (!atomics.culprit || atomics.total < kLeastShare * sectors) return std::nullopt;
  // If the other accesses account for DRAM's traffic, the atomics keep coming back to a small array.
  const double unexplained = std::abs(evidence.dram_bytes().value_or(0) / kSectorBytes - (sectors - atomics.total));
  if (unexplained * kLeastRepeats > atomics.total) return std::nullopt;
  const bool has_fences = executions_of_opcodes(*evidence.source, {"MEMBAR"}).total > 0;
  // L2 both reads and writes an atomic's sector, and the loads queue behind that.
  const double share_of_work = 2 * atomics.total / (sectors + atomics.total);
  return with_gain(
      {.facts = ManyAtomics{*atomics.culprit, atomics.total * kSectorBytes, atomics.total / sectors, has_fences},
       .line = atomics.line()},
      evidence, without_sectors(share_of_work, exposure_to_global(evidence)));
}

// A size that is rounded up to a power of two masks off under a half, and so does a causal mask.
std::optional<Finding> masked_lanes(const Evidence& evidence) {
  constexpr double kLeastMasked = 0.7;
  if (evidence.author != Author::kTriton || !evidence.has_code() || evidence.tensor) return std::nullopt;
  double lanes = 0;
  const Waste masked = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    if (sass::opcode(each.code) != "LDG") return 0.0;
    lanes += static_cast<double>(each.counts.active_threads);
    return static_cast<double>(each.counts.active_threads) - static_cast<double>(each.counts.enabled_threads);
  });
  if (!masked.culprit || masked.total < kLeastMasked * lanes) return std::nullopt;
  const double share = masked.total / lanes;
  return with_gain({.facts = MaskedLanes{*masked.culprit, share}, .line = masked.line()}, evidence,
                   {relief_of({Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kSpecial}, share), share});
}

// The plain stores of a loop whose address no instruction of that loop changes. In a loop that synchronises, or that
// calls other code, someone may be reading them.
std::vector<const InstructionProfile*> stores_to_one_address(std::span<const InstructionProfile> loop) {
  const auto lets_others_read = [](const InstructionProfile& each) {
    return sass::is_one_of(each.code, {"BAR", "MEMBAR", "WARPSYNC", "SYNCS", "CALL"}) || sass::is_atomic(each.code);
  };
  std::vector<const InstructionProfile*> stores;
  if (std::ranges::any_of(loop, lets_others_read)) return stores;
  for (const InstructionProfile& store : loop) {
    if (sass::opcode(store.code) != "STG" || sass::is_predicated(store.code) || has_any(store.code.sass, {".STRONG"}))
      continue;
    const auto changes = [&](std::string_view name) {
      return std::ranges::any_of(loop,
                                 [&](const InstructionProfile& each) { return sass::may_write(each.code, name); });
    };
    if (std::ranges::none_of(sass::address_registers(store.code), changes)) stores.push_back(&store);
  }
  return stores;
}

std::optional<Finding> sum_in_memory(const Evidence& evidence) {
  constexpr double kLeastRepeats = 8;
  constexpr std::size_t kLongestLoop = 2048;
  if (!evidence.has_code()) return std::nullopt;
  const std::span<const InstructionProfile> code = evidence.source->instructions;
  std::map<const InstructionProfile*, double> repeats;
  for (std::size_t last = 0; last < code.size(); ++last) {
    const std::optional<std::uint32_t> target = sass::branch_target(code[last].code);
    if (!target || *target > code[last].code.offset || code[last].counts.executed == 0) continue;
    const std::size_t length = (code[last].code.offset - *target) / Instruction::kBytes + 1;
    if (length > std::min(last, kLongestLoop)) continue;
    const std::uint64_t entries = code[last - length].counts.executed;
    const std::vector<const InstructionProfile*> stores =
        stores_to_one_address(code.subspan(last - length + 1, length));
    for (const InstructionProfile* store : stores) {
      // An unrolled loop has several stores to each address.
      const auto address_of = [](const InstructionProfile* each) {
        return each->code.sass.substr(0, each->code.sass.rfind(']'));
      };
      const auto copies = static_cast<std::uint64_t>(std::ranges::count(stores, address_of(store), address_of));
      if (entries > 0) repeats.try_emplace(store, ratio(store->counts.executed * copies, entries));
    }
  }
  const Waste stores = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    return repeats.contains(&each) && repeats.at(&each) >= kLeastRepeats
               ? static_cast<double>(each.counts.global_sectors)
               : 0;
  });
  if (!stores.culprit) return std::nullopt;
  const double share = stores.total / static_cast<double>(evidence.source->sum.counts.global_sectors);
  return with_gain({.facts = SumInMemory{*stores.culprit, repeats.at(stores.worst)}, .line = stores.line()}, evidence,
                   without_sectors(share, share * exposure_to_global(evidence)));
}

}  // namespace

std::vector<Rule> needless_access_rules() {
  return {{"many-atomics", Audience::kAuthors, "Atomics add to the same small array over and over", many_atomics},
          {"masked-lanes", Audience::kAuthors, "A Triton block is far larger than its data", masked_lanes},
          {"sum-in-memory", Audience::kCudaAuthors, "A loop stores to the same address in every round", sum_in_memory}};
}

}  // namespace warpscope
