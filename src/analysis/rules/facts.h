#pragma once

#include <variant>

#include "analysis/metrics/occupancy.h"
#include "model/metrics.h"
#include "model/samples.h"

// What each rule can find, as numbers and places. view/findings.cpp puts them into words. Shares are fractions of 1.
namespace warpscope {

// Where most of some waste is.
struct Culprit {
  std::optional<SourceLine> line;
  std::uint32_t offset = 0;             // Of the worst instruction.
  std::vector<SourceLine> other_lines;  // With a large part of it too.
};

// Only per-instruction data gives a culprit. Without one, the facts are of the whole kernel.
using MaybeCulprit = std::optional<Culprit>;

struct SmallGrid {
  double blocks = 0;
  double sms = 0;
  Occupancy occupancy;
  bool idles_sms = false;
};

struct TailWave {
  std::uint64_t full_waves = 0;
  std::uint64_t wave_blocks = 0;
  std::uint64_t leftover_blocks = 0;
  double idle_share = 0;
};

struct LowTheoreticalOccupancy {
  Occupancy occupancy;
  LaunchShape shape;
};

struct LowAchievedOccupancy {
  double achieved_percent = 0;
  Occupancy occupancy;
};

struct Imbalance {
  double most_above_mean = 0;
  double least_below_mean = 0;
};

struct PartialWarps {
  std::uint64_t threads = 0;
  double idle_share = 0;
};

struct ExposedBarrier {
  double stall_share = 0;
  std::uint32_t blocks_per_sm = 0;
};

struct UncoalescedAccess {
  Culprit culprit;
  double times_needed = 0;
  double wasted_share = 0;
  double sectors = 0;
};

// Sectors for each request, of the kinds of access that take too many.
struct UncoalescedKernel {
  std::optional<double> per_load;
  std::optional<double> per_store;
};

struct BankConflicts {
  MaybeCulprit culprit;
  double ways = 0;  // Of the culprit.
  double wasted_share = 0;
  double wavefronts = 0;
};

struct LocalMemory {
  MaybeCulprit culprit;
  double bytes = 0;
  double traffic_share = 0;
  std::uint32_t bytes_per_thread = 0;
};

struct HotAtomicSlice {
  MaybeCulprit culprit;
  double busy_share = 0;
};

struct SerialisedAtomic {
  Culprit culprit;
  double sample_share = 0;
};

struct CacheRereads {
  MaybeCulprit culprit;
  double loaded_bytes = 0;
  double dram_bytes = 0;
  bool is_tiled_already = false;
};

struct SharedRereads {
  Culprit culprit;
  double reads_per_write = 0;
  double l1_load = 0;
  double fma_load = 0;
};

struct Divergence {
  MaybeCulprit culprit;
  double active_threads = 0;  // Of the culprit, or on average.
  double idle_share = 0;
};

struct DoubleRoundTrips {
  Culprit culprit;
  double conversions = 0;
  double pipe_load = 0;
};

struct DoubleRoundTripsByPipes {
  double conversion_load = 0;
  double fp64_load = 0;
};

struct Conversions {
  Culprit culprit;
  double pipe_load = 0;
};

struct TensorCoresUnused {
  Culprit culprit;
  double instruction_share = 0;
};

struct DebugBuild {};

struct UnitLoad {
  Unit unit = Unit::kDram;
  double load = 0;
};

struct AtRoof {
  UnitLoad busiest;
};

struct BusyUnit {
  UnitLoad busiest;
  bool could_be_waste = false;
};

struct LatencyBound {
  double compute_load = 0;
  double memory_load = 0;
};

struct DominantStall {
  MaybeCulprit culprit;
  std::string reason;
  double share = 0;
};

struct PassesDisagree {
  std::map<std::string, double> impossible_values;
};

struct NoValue {
  std::vector<std::string> metrics;
};

using Facts = std::variant<SmallGrid, TailWave, LowTheoreticalOccupancy, LowAchievedOccupancy, Imbalance, PartialWarps,
                           ExposedBarrier, UncoalescedAccess, UncoalescedKernel, BankConflicts, LocalMemory,
                           HotAtomicSlice, SerialisedAtomic, CacheRereads, SharedRereads, Divergence, DoubleRoundTrips,
                           DoubleRoundTripsByPipes, Conversions, TensorCoresUnused, DebugBuild, AtRoof, BusyUnit,
                           LatencyBound, DominantStall, PassesDisagree, NoValue>;

}  // namespace warpscope
