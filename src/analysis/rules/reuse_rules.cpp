// Rules about data that is loaded again, where a larger tile would use it more often.
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

using enum Metric;

// A warp's load of one value for all its threads is half the work in shared memory, where four come in two wavefronts.
double wavefronts_if_shared(const InstructionProfile& each) {
  constexpr double kSectorsPerWavefront = 4;
  const auto executed = static_cast<double>(each.counts.executed);
  const auto sectors = static_cast<double>(each.counts.ideal_global_sectors);
  return sectors <= executed ? sectors / 2 : std::max(executed, sectors / kSectorsPerWavefront);
}

std::optional<Finding> cache_rereads(
    const Evidence& evidence,
    const Inputs<kGlobalLoadSectors, kGlobalLoadInstructions, kWavefronts, kSharedWavefronts>& inputs) {
  constexpr double kLeastCacheLoad = 0.4;
  constexpr double kLeastReads = 4;
  constexpr double kMostSectorsIfCoalesced = 4.5;
  const std::optional<double> loaded = inputs.get<kGlobalLoadSectors>();
  const std::optional<double> loads = inputs.get<kGlobalLoadInstructions>();
  const std::optional<double> wavefronts = inputs.get<kWavefronts>();
  const double fetched = evidence.dram_bytes().value_or(0);
  // From a warm cache, even data that is read once needs no DRAM.
  if (!loaded || !loads || fetched <= 0 || !evidence.from_cold_cache || evidence.tensor) return std::nullopt;
  if (quotient(inputs.get<kSharedWavefronts>(), wavefronts).value_or(1) > 0.5) return std::nullopt;
  if (std::max(evidence.load[Unit::kL1], evidence.load[Unit::kL2]) < kLeastCacheLoad) return std::nullopt;

  // Sectors that scattered accesses fetch again are another rule's.
  Waste waste;
  double needed = *loaded <= kMostSectorsIfCoalesced * *loads ? *loaded : 0;
  double left = *loads;
  if (evidence.has_counts()) {
    const auto of_loads = [&](std::uint64_t InstructionCounts::*sectors) {
      return locate_waste(*evidence.source, [&](const InstructionProfile& each) {
        return sass::opcode(each.code) == "STG" || sass::is_atomic(each.code)
                   ? 0
                   : static_cast<double>(each.counts.*sectors);
      });
    };
    waste = of_loads(&InstructionCounts::ideal_global_sectors);
    // Without SASS a store looks like a load, but the loads need no more sectors than they took.
    needed = of_loads(&InstructionCounts::global_sectors).total < 2 * waste.total ? std::min(waste.total, *loaded) : 0;
    left = locate_waste(*evidence.source, wavefronts_if_shared).total;
  }
  const double reads = needed * kSectorBytes / fetched;
  if (reads < kLeastReads) return std::nullopt;
  const double in_l1 = std::max(0.0, 1 - left / wavefronts.value_or(1));
  return with_gain({.facts = CacheRereads{waste.culprit, *loaded * kSectorBytes, fetched},
                    .line = waste.line(),
                    .wants_source = !waste.culprit},
                   evidence,
                   {{{Unit::kL1, in_l1}, {Unit::kL2, 1 - 1 / reads}}, (1 - 1 / reads) * exposure_to_global(evidence)});
}

// A product's time is that of its arithmetic, and that of bringing it operands. The second goes with the inverse of a
// tile's side.
Fix larger_tiles(double arithmetic_share, double times_larger) {
  const double saved = 1 - 1 / times_larger;
  return {relief_of({Unit::kL1, Unit::kL2, Unit::kAlu, Unit::kIssue}, saved),
          (1 - std::min(arithmetic_share, 1.0)) * saved};
}

// The change is to double a thread's tile each way, up to the 8 x 8 that registers hold.
std::optional<Finding> shared_rereads(const Evidence& evidence, const Inputs<kFmaActivity>& inputs) {
  constexpr double kUsesInLargestTile = 4;
  constexpr double kLeastGrowth = 1.25;
  if (!evidence.has_code() || evidence.tensor || evidence.load[Unit::kL1] < kBusy) return std::nullopt;
  const std::optional<FmaProduct>& product = evidence.fma_product;
  if (!product || product->uses_per_value * kLeastGrowth > kUsesInLargestTile) return std::nullopt;
  const Waste loads = executions_of_opcodes(*evidence.source, {"LDS"});
  if (!loads.culprit) return std::nullopt;
  const double fma = std::max(inputs.get<kFmaActivity>().value_or(0) / 100, evidence.load[Unit::kFp64]);
  return with_gain({.facts = SharedRereads{*loads.culprit, product->uses_per_value, evidence.load[Unit::kL1], fma},
                    .line = loads.line()},
                   evidence, larger_tiles(fma, std::min(2.0, kUsesInLargestTile / product->uses_per_value)));
}

// A square tile of side S does S operations for each 16-bit value that it loads, which gives S. With other types
// the tensor cores' rate and the bytes change alike.
std::optional<Finding> small_tiles(
    const Evidence& evidence, const Inputs<kBytesFromL2, kGlobalLoadSectors, kLocalLoadSectors, kSmCount>& inputs) {
  constexpr double kUsualSide = 128;
  constexpr double kLargestSide = 170;  // As good as 128 x 256, whose sums fill the registers of two warpgroups.
  constexpr double kLeastGrowth = 1.25;
  const std::optional<double> from_l2 = inputs.get<kBytesFromL2>();
  if (!evidence.tensor || !evidence.occupancy || !from_l2) return std::nullopt;
  const Load& load = evidence.load;
  if (std::max(load[Unit::kL1], load[Unit::kL2]) < load[Unit::kTensor]) return std::nullopt;
  const double spilled = kSectorBytes * inputs.get<kLocalLoadSectors>().value_or(0);
  const double bytes = std::max(*from_l2 - spilled, kSectorBytes * inputs.get<kGlobalLoadSectors>().value_or(0));
  const double side = quotient(2 * evidence.tensor->flops, bytes).value_or(kLargestSide);

  // In Triton any size is one edit. In CUDA C++ the estimate is for the next one.
  const bool is_triton = evidence.author == Author::kTriton;
  double better = std::min(2 * side, kLargestSide);
  if (is_triton && side * kLeastGrowth < kUsualSide) better = kUsualSide;
  // Larger tiles are fewer, and each SM needs one. A persistent kernel's grid says nothing of how many there are.
  const double per_sm = static_cast<double>(evidence.launch.shape.grid.volume()) / inputs.get<kSmCount>().value_or(1);
  if (!evidence.is_persistent()) better = std::min(better, side * std::sqrt(per_sm));
  if (better < kLeastGrowth * side) return std::nullopt;

  Waste waste;
  if (evidence.has_code()) waste = executions_of(*evidence.source, sass::is_mma);
  const double share = evidence.tensor->share_of_peak;
  // Triton turns to wgmma by itself once a tile has 64 rows.
  const double arithmetic = evidence.nearness(Unit::kTensor) * (is_triton ? share / load[Unit::kTensor] : 1);
  return with_gain(
      {.facts = SmallTiles{waste.culprit, side, better, share, evidence.tensor->forgoes_wgmma}, .line = waste.line()},
      evidence, larger_tiles(arithmetic, better / side));
}

}  // namespace

std::vector<Rule> reuse_rules() {
  return {
      {"cache-rereads", Audience::kAuthors, "The caches are busy serving the same global data again", cache_rereads},
      {"shared-rereads", Audience::kCudaAuthors, "Shared memory is busy serving values that registers could hold",
       shared_rereads},
      {"small-tiles", Audience::kAuthors,
       "The tensor cores idle while the same operands are loaded for many small tiles", small_tiles},
  };
}

}  // namespace warpscope
