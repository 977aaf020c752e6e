#pragma once

#include <variant>

#include "analysis/metrics/occupancy.h"
#include "model/frameworks/framework.h"
#include "model/metrics.h"
#include "model/samples.h"

// What each rule can find, as numbers and places. view/phrases.cpp puts them into words. Shares are fractions of 1.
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

struct TinyBlocks {
  double blocks = 0;
  std::uint64_t threads = 0;  // In each.
  double starts_ns = 0;       // What starting them all takes.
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
  std::uint32_t blocks_if_eased = 0;  // What the other limits allow.
};

struct LowAchievedOccupancy {
  double achieved_percent = 0;
  Occupancy occupancy;
};

struct Imbalance {
  double most_above_mean = 0;
  double least_below_mean = 0;
  bool is_persistent = false;  // Its blocks all run at once, and each takes tile after tile.
  double sms = 0;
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
  std::uint32_t registers = 0;
  enum class Cause : std::uint8_t { kUnknown, kSpills, kIndexedArray };
  Cause cause = Cause::kUnknown;
  std::optional<SourceLine> fullest_line;  // For spills, where the registers are full most often.
};

// One block works on after all others have left.
struct SerialTail {
  Culprit culprit;
  double share = 0;  // Of the duration.
};

struct ManyAtomics {
  Culprit culprit;
  double bytes = 0;
  double traffic_share = 0;
  bool has_fences = false;
};

struct MaskedLanes {
  Culprit culprit;
  double masked_share = 0;
};

struct SumInMemory {
  Culprit culprit;
  double stores_per_address = 0;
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
};

struct SharedRereads {
  Culprit culprit;
  double uses_per_value = 0;
  double l1_load = 0;
  double fma_load = 0;
};

struct HostMemory {
  MaybeCulprit culprit;
  double bytes = 0;
  double bytes_per_second = 0;
};

struct SmallTiles {
  MaybeCulprit culprit;
  double side = 0;  // Of a square tile that would load as much.
  double better_side = 0;
  double tensor_share = 0;  // Of the peak.
  bool forgoes_wgmma = false;
};

struct ShallowPipeline {
  MaybeCulprit culprit;
  std::optional<double> wait_share;
  std::optional<std::int64_t> stages;  // Triton's.
  bool is_asynchronous = false;
  bool has_tma = false;
  bool has_producers = false;
};

struct CostlyBarrier {
  Culprit culprit;
  double wait_share = 0;
};

struct NarrowLoads {
  MaybeCulprit culprit;
  double bytes = 0;  // For each thread.
  bool includes_shared = false;
};

struct IntegerDivision {
  Culprit culprit;
  double instruction_share = 0;
};

// A chip whose FP64 pipe is slow spends its time there.
struct SlowDoubles {
  double pipe_load = 0;
  std::int64_t times_slower = 0;
};

struct MisalignedMatmul {
  std::vector<std::int64_t> odd_sizes;  // Empty if the operator's shapes are not known.
  double flops_per_second = 0;
};

// A framework is null for a program that uses CUDA directly.
struct Fp32Matmul {
  double flops_per_second = 0;
  const Framework* framework = nullptr;
  bool has_products = false;  // Each of these two has a setting of its own.
  bool has_convolutions = false;
};

struct LayoutConversion {
  std::size_t launches = 0;
  const Framework* framework = nullptr;
};

struct AttentionBackend {
  double tensor_share = 0;
  const Framework* framework = nullptr;  // Set only if it chose the kernel, and so can choose another.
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
  bool has_16_bit_inputs = false;
};

struct DebugBuild {};

struct UnitLoad {
  Unit unit = Unit::kDram;
  double load = 0;
};

// DRAM or the arithmetic pipe that comes nearest to what the GPU can reach, and how near.
struct NeededWork {
  Unit unit = Unit::kDram;
  double load = 0;
  double nearness = 0;
};

struct AtRoof {
  NeededWork work;
};

struct ShortKernel {
  double duration_ns = 0;
};

struct ClockFell {
  double hertz = 0;
  double highest_hertz = 0;
};

struct BusyUnit {
  UnitLoad busiest;
  NeededWork work;
  bool could_be_waste = false;
};

struct LatencyBound {
  double compute_load = 0;
  double memory_load = 0;
  NeededWork work;
  bool uses_tensor_cores = false;
};

struct NoneSeenBusy {
  UnitLoad busiest;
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

using Facts =
    std::variant<SmallGrid, TinyBlocks, TailWave, LowTheoreticalOccupancy, LowAchievedOccupancy, Imbalance,
                 PartialWarps, ExposedBarrier, UncoalescedAccess, UncoalescedKernel, BankConflicts, LocalMemory,
                 SerialTail, ManyAtomics, MaskedLanes, SumInMemory, HotAtomicSlice, SerialisedAtomic, CacheRereads,
                 SharedRereads, HostMemory, SmallTiles, ShallowPipeline, CostlyBarrier, NarrowLoads, IntegerDivision,
                 SlowDoubles, MisalignedMatmul, Fp32Matmul, LayoutConversion, AttentionBackend, ShortKernel, ClockFell,
                 Divergence, DoubleRoundTrips, DoubleRoundTripsByPipes, Conversions, TensorCoresUnused, DebugBuild,
                 AtRoof, BusyUnit, LatencyBound, NoneSeenBusy, DominantStall, PassesDisagree, NoValue>;

}  // namespace warpscope
