#include "model/metrics.h"

#include <algorithm>
#include <array>

namespace warpscope {
namespace {

using enum Metric;

struct Spellings {
  Metric metric;
  std::string_view name;
  std::string_view other_name;
};

constexpr Spellings kSpellings[] = {
    {kDuration, "gpu__time_duration.sum"},
    {kDurationInProgram, "launch__duration_in_program"},
    {kSmCount, "launch__sm_count"},
    {kGpuName, "device__attribute_display_name"},
    {kClockRate, "device__attribute_clock_rate"},
    {kMemoryClockRate, "device__attribute_memory_clock_rate"},
    {kComputeThroughput, "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
    {kMemoryThroughput, "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"},
    {kL1Throughput, "l1tex__throughput.avg.pct_of_peak_sustained_elapsed"},
    {kL2Throughput, "lts__throughput.avg.pct_of_peak_sustained_elapsed"},
    {kDramThroughput, "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
    {kTensorActivity, "sm__pipe_tensor_cycles_active_realtime.avg.pct_of_peak_sustained_elapsed"},
    {kFmaActivity, "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {kWgmmaRequests, "l1tex__lsuin_requests_op_gmma.sum"},
    {kSmClock, "sm__cycles_elapsed.avg.per_second"},
    {kAchievedOccupancy, "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {kMeanActiveCycles, "sm__cycles_active.avg"},
    {kMostActiveCycles, "sm__cycles_active.max"},
    {kLeastActiveCycles, "sm__cycles_active.min"},
    {kElapsedCycles, "sm__cycles_elapsed.sum"},
    {kWarpInstructions, "sm__inst_executed.sum"},
    {kThreadInstructions, "sm__thread_inst_executed_pred_on_realtime.sum", "smsp__thread_inst_executed.sum"},
    {kGlobalLoadSectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {kGlobalLoadRequests, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {kGlobalStoreSectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {kGlobalStoreRequests, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {kLocalLoadSectors, "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"},
    {kLocalLoadRequests, "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum"},
    {kLocalStoreSectors, "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"},
    {kLocalStoreRequests, "l1tex__t_requests_pipe_lsu_mem_local_op_st.sum"},
    {kGlobalLoadInstructions, "smsp__inst_executed_op_global_ld.sum"},
    {kGlobalStoreInstructions, "smsp__inst_executed_op_global_st.sum"},
    {kWavefronts, "l1tex__data_pipe_lsu_wavefronts.sum"},
    {kWritebackActivity, "l1tex__lsu_writeback_active.avg.pct_of_peak_sustained_elapsed"},
    {kSharedWavefronts, "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"},
    {kSharedLoadWavefronts, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {kSharedStoreWavefronts, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
    {kBankConflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
    {kAtomicsOfBusiestSlice, "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"},
    {kAtomicsOfMeanSlice, "lts__d_atomic_input_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {kL1HitRate, "l1tex__t_sector_hit_rate.pct"},
    {kL2HitRate, "lts__t_sector_hit_rate.pct"},
    {kBytesFromL2, "l1tex__m_xbar2l1tex_read_bytes.sum"},
    {kBytesToL2, "l1tex__m_l1tex2xbar_write_bytes.sum"},
    {kHostSectors, "lts__t_sectors_srcunit_tex_aperture_sysmem.sum",
     "syslts__t_sectors_srcunit_tex_aperture_sysmem.sum"},
    {kDramReadBytes, "dram__bytes_read.sum", "dram__bytes_op_read.sum"},
    {kDramWriteBytes, "dram__bytes_write.sum", "dram__bytes_op_write.sum"},
    {kDramByteRate, "dram__bytes.sum.per_second"},
    {kPeakDramByteRate, "dram__bytes.sum.peak_sustained_elapsed.per_second"},
    {kL2ByteRate, "lts__t_bytes.sum.per_second"},
    {kPeakL2ByteRate, "lts__t_bytes.sum.peak_sustained_elapsed.per_second"},
    {kWavefrontRate, "l1tex__data_pipe_lsu_wavefronts.sum.per_second"},
    {kPeakWavefrontRate, "l1tex__data_pipe_lsu_wavefronts.sum.peak_sustained_elapsed.per_second"},
};
static_assert(std::size(kSpellings) == kMetricCount);

constexpr StallReason kStallReasons[] = {
    {"barrier"},
    {"branch_resolving"},
    {"dispatch_stall"},
    {"drain"},
    {.name = "imc_miss", .is_on_every_chip = false},
    {"lg_throttle"},
    {"long_scoreboard"},
    {"math_pipe_throttle"},
    {"membar"},
    {"mio_throttle"},
    {.name = "misc", .is_problem = false},
    {.name = "no_instructions", .counter_spelling = "no_instruction"},
    {.name = "not_selected", .is_problem = false},
    {.name = "selected", .is_problem = false},
    {"short_scoreboard"},
    {"sleeping"},
    {"tex_throttle"},
    {"wait"},
    {.name = "warpgroup_arrive", .is_problem = false, .is_on_every_chip = false, .counter_spelling = "gmma"},
};

constexpr std::string_view kOfPeak = ".avg.pct_of_peak_sustained_elapsed";

// The first that fits counts. Loads and stores queue for L1, so their pipes belong to it.
constexpr std::pair<std::string_view, Unit> kPrefixes[] = {
    {"dram", Unit::kDram},
    {"gpu__dram", Unit::kDram},
    {"fbpa__", Unit::kDram},
    {"lts__", Unit::kL2},
    {"ltc__", Unit::kL2},
    {"syslts__", Unit::kL2},
    {"l1tex__", Unit::kL1},
    {"sm__mio", Unit::kL1},
    {"sm__inst_executed_pipe_lsu", Unit::kL1},
    {"sm__inst_executed_pipe_tex", Unit::kL1},
    {"sm__pipe_tensor", Unit::kTensor},
    {"sm__pipe_tc", Unit::kTensor},
    {"sm__pipe_fp64", Unit::kFp64},
    {"sm__pipe_fma", Unit::kFma},
    {"sm__pipe_fp16", Unit::kFma},
    {"sm__inst_executed_pipe_fp16", Unit::kFma},
    {"sm__inst_executed_pipe_xu", Unit::kSpecial},
    {"sm__pipe_xu", Unit::kSpecial},
    {"sm__pipe_alu", Unit::kAlu},
    {"sm__issue_active", Unit::kIssue},
    {"sm__inst_executed.", Unit::kIssue},
    {"TPC.TriageCompute.sm__inst_executed_realtime", Unit::kIssue},
    {"TPC.TriageCompute.sm__pipe_tensor", Unit::kTensor},
    {"TPC.TriageCompute.sm__pipe_fp64", Unit::kFp64},
    {"SM_A.TriageCompute.l1tex__data_pipe", Unit::kL1}};

bool has(std::string_view metric, std::string_view part) { return metric.find(part) != std::string_view::npos; }

}  // namespace

const std::vector<std::string>& names_of(Metric metric) {
  // Never destroyed, since the collector runs while the program exits.
  static const auto* const kNames = [] {
    auto* names = new std::array<std::vector<std::string>, kMetricCount>;
    for (const Spellings& entry : kSpellings) {
      std::vector<std::string>& own = names->at(static_cast<std::size_t>(entry.metric));
      own.emplace_back(entry.name);
      if (!entry.other_name.empty()) own.emplace_back(entry.other_name);
    }
    return names;
  }();
  return kNames->at(static_cast<std::size_t>(metric));
}

std::span<const StallReason> stall_reasons() { return kStallReasons; }

std::string counter_of(const StallReason& reason) {
  const std::string_view spelling = reason.counter_spelling.empty() ? reason.name : reason.counter_spelling;
  return "smsp__average_warps_issue_stalled_" + std::string(spelling) + "_per_issue_active.ratio";
}

std::optional<Unit> unit_counted_by(std::string_view metric) {
  // A cache counts as active whenever a warp is resident, which says nothing of its load.
  if (!metric.ends_with(kOfPeak) || metric.starts_with("l1tex__cycles_") || has(metric, "lts__cycles_"))
    return std::nullopt;
  const auto* const found =
      std::ranges::find_if(kPrefixes, [&](const auto& entry) { return metric.starts_with(entry.first); });
  return found != std::end(kPrefixes) ? std::optional(found->second) : std::nullopt;
}

bool is_additive(std::string_view metric) { return metric.ends_with(".sum"); }

// A throughput has no value until a share of a peak is named after its rollup.
bool is_whole_name(std::string_view metric) {
  const auto is_after_rollup = [&](std::string_view rollup) {
    return has(metric, std::string(rollup) + ".") || (metric.ends_with(rollup) && !is_greatest_of_parts(metric));
  };
  return is_after_rollup(".sum") || is_after_rollup(".avg") || is_after_rollup(".min") || is_after_rollup(".max");
}
bool is_percentage(std::string_view metric) { return has(metric, "pct"); }

bool is_greatest_of_parts(std::string_view metric) { return has(metric, "throughput"); }

bool is_device_level(std::string_view metric) {
  return metric.starts_with("nvl") || metric.starts_with("pcie__") || metric.starts_with("ctc__");
}

bool counts_dram_writes(std::string_view metric) {
  return metric.starts_with("dram__") && (has(metric, "write") || metric == "dram__bytes.sum");
}

bool patches_kernels(std::string_view metric) { return has(metric, "_sass_"); }

bool ignores_cache(std::string_view metric) { return has(metric, "inst_executed") && is_additive(metric); }

// Of GH100's counters, only the last family has no sum without its instances. A replay checks for others.
bool needs_instances(std::string_view metric) {
  return has(metric, ".min") || has(metric, ".max") || has(metric, "__mio2rf_writeback_active");
}

bool is_impossible(std::string_view metric, double value) {
  constexpr double kAllWithRounding = 100.005;
  // A share of a peak may pass 100% a little, since the cycles that it is divided by were counted in another pass.
  constexpr double kMostOfPeak = 110;
  if (value <= kAllWithRounding) return false;
  return metric.ends_with("hit_rate.pct") || (value > kMostOfPeak && has(metric, ".pct_of_peak"));
}

}  // namespace warpscope
