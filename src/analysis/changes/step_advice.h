#pragma once

#include "analysis/analyzer.h"
#include "analysis/changes/change.h"
#include "analysis/changes/step_time.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {

// So many changes are printed, and simulated together.
constexpr std::size_t kTopChanges = 5;

// All that `advise` says of a report. It points into the analyzer's profile.
struct StepAdvice {
  struct Line {
    Frame frame;
    double time_ns = 0;
    double backward_ns = 0;
    std::size_t launches = 0;
    std::string costliest_operator;  // Or kernel, if it has none.
  };

  // What the step did of one kind of arithmetic, or moved through DRAM.
  struct Rate {
    std::string name;
    double amount = 0;
    double peak = 0;              // For each second.
    bool is_of_activity = false;  // It is a pipe's busy time. That of the tensor cores counts as 16-bit work.
  };

  // A kernel that takes much of the step and is far from the GPU's peaks, though no change is about it.
  struct SlowKernel {
    const Launch* launch = nullptr;
    double time_ns = 0;  // Of all its launches at that line.
    Verdict verdict;
  };

  // Some lines of one function.
  struct Lines {
    Frame first;
    std::uint32_t last_line = 0;
  };

  struct OtherLoop {
    std::optional<Lines> body;
    double time_ns = 0;
  };

  StepTime time;
  double host_ns = 0;  // What the host needs for itself, with its waits left out.
  std::size_t launches = 0;
  double attributed_share = 0;     // Of the GPU's time, that which has a line.
  double measured_share = 0;       // Of the kernels' time, that which has counters.
  std::optional<Rate> arithmetic;  // The kind with the most operations.
  std::optional<Rate> dram;
  std::vector<Line> lines;    // The costliest first.
  std::optional<Lines> body;  // Of the innermost function of the user's that all the launches come through.
  std::vector<OtherLoop> earlier_loops;
  std::vector<Change> changes;  // The one that saves most first.
  std::vector<SlowKernel> slow_kernels;
  double saved_together_ns = 0;       // By the first kTopChanges of them.
  std::map<Phase, double> phases_ns;  // The kernels' time in each. Empty for a step with no backward pass.

  // The least that the step could take: with a host that costs nothing, and with each measured kernel at its roof too.
  double floor_without_host_ns = 0;
  std::optional<double> floor_at_roofs_ns;
};

// For the slowest step of a job. Nothing if the report has no step.
std::optional<StepAdvice> advise_on_step(const Analyzer& analyzer);

// The names and meanings of the changes that are not findings about one kernel.
std::span<const std::pair<std::string_view, std::string_view>> step_rules();

}  // namespace warpscope
