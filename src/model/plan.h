#pragma once

#include <optional>

#include "base/basics.h"
#include "model/launch.h"

namespace warpscope {

enum class Mode : std::uint8_t {
  kKernel,
  kApplication,
  kStep,
  kRange,
  kAppRange,
  kSurvey,
  kSample,
  kAdvise,
  kSave,
  kMemory
};
enum class NameBase : std::uint8_t { kFunction, kDemangled, kMangled };
enum class FilterMode : std::uint8_t { kGlobal, kPerGpu, kPerLaunchConfig };

// Whether the passes come from further runs of the whole program.
constexpr bool reruns_program(Mode mode) { return mode == Mode::kApplication || mode == Mode::kAppRange; }

// Whether there is a result to deliver while the program runs on.
constexpr bool answers_early(Mode mode) { return mode == Mode::kAdvise || mode == Mode::kSave; }

// Whether it works in a process that has used CUDA unseen.
constexpr bool can_start_late(Mode mode) {
  return mode == Mode::kAdvise || mode == Mode::kSurvey || mode == Mode::kMemory;
}

// Environment variables, by name.
using Variables = std::map<std::string, std::string>;

// The launches of one kernel on one grid.
struct KernelOnGrid {
  std::string kernel;
  Dim3 grid;

  auto operator<=>(const KernelOnGrid&) const = default;
};

struct LaunchFilters {
  std::vector<std::string> kernel_names;
  std::vector<std::string> excluded_kernels;
  NameBase name_base = NameBase::kFunction;
  std::string kernel_id;
  std::vector<std::string> nvtx_include;
  std::vector<std::string> nvtx_exclude;
  std::vector<std::uint32_t> devices;
  std::uint64_t skip = 0;
  std::optional<std::uint64_t> count;
  FilterMode mode = FilterMode::kGlobal;
  // If not empty, only these are taken. Each is counted from 0 among those of its kernel and grid that pass the other
  // filters.
  std::map<KernelOnGrid, std::vector<std::uint64_t>> chosen;

  [[nodiscard]] std::uint64_t chosen_count() const {
    std::uint64_t total = 0;
    for (const auto& [launches, places] : chosen) total += places.size();
    return total;
  }
};

// Asks kernel mode to measure one launch of each kind. The other selected launches get only their rows and times.
struct KindSampling {
  std::uint64_t first_launches = 0;  // Of a process. They are all measured, whatever their kinds.
  bool ends_at_marks = false;        // A program that calls cudaProfilerStart has chosen its launches itself.
};

struct MetricRequest {
  std::vector<std::string> typed;  // From --metrics. One that the chip lacks earns a warning.
  // From sections. Each entry lists alternatives, of which the first that the chip has is collected.
  std::vector<std::vector<std::string>> wanted;
  std::vector<std::string> timed;  // Sampled over each kernel's life.
  bool pc_samples = false;
  bool instruction_counts = false;

  [[nodiscard]] bool empty() const {
    return typed.empty() && wanted.empty() && timed.empty() && !pc_samples && !instruction_counts;
  }
};

// What the launcher asks of the collector in every process of one run of the program.
struct Plan {
  Mode mode = Mode::kKernel;
  MetricRequest metrics;
  // For `advise` to sample on a timer. If there are none, it replays libraries' kernels as it does the user's.
  std::vector<std::string> step_metrics;
  LaunchFilters filters;
  std::optional<KindSampling> kind_sampling;
  bool evict_cache = true;
  bool profile_from_start = true;
  bool nvtx_marks_regions = false;
  bool operator_shapes = false;  // Also in a run that replays nothing.
  bool is_live = false;  // A survey with no counters, of which the launcher keeps and shows only the latest work.
  std::optional<std::uint32_t> period_exponent;

  std::uint64_t most_saved_bytes = 0;  // That the launch of a capture file may reach.

  bool application_only = false;
  std::vector<std::string> process_names;
  std::vector<std::string> output_variables;  // Environment variables that the report's name uses.

  // For a process that is attached to. It keeps the time itself, from when it has started to collect.
  Duration::rep attachment_ns = 0;
  std::string launchers_cupti;  // To load if the process has none of its own.

  std::uint32_t run = 0;             // Counts the runs of the application modes.
  bool whole_program_range = false;  // The first run marked no range.
};

// Names the private folder that holds the plan and the spools.
constexpr const char* kRunFolderVariable = "WARPSCOPE_RUN_FOLDER";

}  // namespace warpscope
