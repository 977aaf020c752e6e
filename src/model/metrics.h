#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Every metric that the code reads by name, and all that it knows of a metric from its name. Sections name theirs in
// their own files.
namespace warpscope {

enum class Metric : std::uint8_t {
  kDuration,
  kDurationInProgram,
  kSmCount,
  kGpuName,
  kClockRate,
  kMemoryClockRate,

  kComputeThroughput,
  kMemoryThroughput,
  kL1Throughput,
  kL2Throughput,
  kDramThroughput,
  kTensorActivity,
  kFmaActivity,
  kWgmmaRequests,
  kSmClock,

  kAchievedOccupancy,
  kMeanActiveCycles,
  kMostActiveCycles,
  kLeastActiveCycles,
  kElapsedCycles,
  kWarpInstructions,
  kThreadInstructions,

  kGlobalLoadSectors,
  kGlobalLoadRequests,
  kGlobalStoreSectors,
  kGlobalStoreRequests,
  kLocalLoadSectors,
  kLocalLoadRequests,
  kLocalStoreSectors,
  kLocalStoreRequests,
  kGlobalLoadInstructions,
  kGlobalStoreInstructions,

  kWavefronts,
  kWritebackActivity,
  kSharedWavefronts,
  kSharedLoadWavefronts,
  kSharedStoreWavefronts,
  kBankConflicts,
  kAtomicsOfBusiestSlice,
  kAtomicsOfMeanSlice,

  kL1HitRate,
  kL2HitRate,
  kBytesFromL2,
  kBytesToL2,
  kHostSectors,
  kDramReadBytes,
  kDramWriteBytes,

  kDramByteRate,
  kPeakDramByteRate,
  kL2ByteRate,
  kPeakL2ByteRate,
  kWavefrontRate,
  kPeakWavefrontRate,
};
constexpr std::size_t kMetricCount = static_cast<std::size_t>(Metric::kPeakWavefrontRate) + 1;

// Chips spell some metrics differently. The first name that has a value counts.
const std::vector<std::string>& names_of(Metric metric);

// A warp's state, as the PC sampler names it.
struct StallReason {
  std::string_view name;
  bool is_problem = true;  // Whether a kernel's author can do something about it.
  bool is_on_every_chip = true;
  std::string_view counter_spelling;  // Where the counters do not use `name`.
};

std::span<const StallReason> stall_reasons();
// The counter of the cycles that a warp spends in it for each instruction.
std::string counter_of(const StallReason& reason);

// The parts of a GPU that can limit a kernel.
enum class Unit : std::uint8_t { kDram, kL2, kL1, kTensor, kFp64, kFma, kSpecial, kAlu, kIssue };
constexpr std::size_t kUnitCount = 9;
constexpr bool is_memory(Unit unit) { return unit <= Unit::kL1; }

// The traits below hold for any metric, also one that a user names.

// The unit that a part of a throughput belongs to.
std::optional<Unit> unit_counted_by(std::string_view metric);
// A count, whose values for two launches can be added. Anything else is averaged.
bool is_additive(std::string_view metric);
// Whether the name is complete, though longer names begin with it.
bool is_whole_name(std::string_view metric);
bool is_percentage(std::string_view metric);
// The greatest of several parts, so it is too low until all their passes are in.
bool is_greatest_of_parts(std::string_view metric);
// Counters of the links belong to the device, not the context.
bool is_device_level(std::string_view metric);
bool counts_dram_writes(std::string_view metric);
// Whether it is counted by code that is added to the kernel.
bool patches_kernels(std::string_view metric);
// Whether its value is the same from a cold cache and a warm one.
bool ignores_cache(std::string_view metric);
// Whether it cannot be worked out from totals, without a value for each SM or slice of L2.
bool needs_instances(std::string_view metric);
// A ratio's parts are counted in different passes, so one can come out above 100% if the runs differed.
bool is_impossible(std::string_view metric, double value);

}  // namespace warpscope
