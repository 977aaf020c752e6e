#pragma once

#include "analysis/analyzer.h"
#include "analysis/changes/change.h"
#include "analysis/changes/step_time.h"

namespace warpscope {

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
    double peak = 0;  // For each second.
  };

  StepTime time;
  std::size_t launches = 0;
  double attributed_share = 0;     // Of the GPU's time, that which has a line.
  double measured_share = 0;       // Of the kernels' time, that which has counters.
  std::optional<Rate> arithmetic;  // The kind that comes nearest to its peak.
  std::optional<Rate> dram;
  std::vector<Line> lines;      // The costliest first.
  std::vector<Change> changes;  // The one that saves most first.
};

// A job is as slow as its slowest process, so it is for the one that works longest outside collectives. Nothing if the
// report has no step.
std::optional<StepAdvice> advise_on_step(const Analyzer& analyzer);

// The names and meanings of the changes that are not findings about one kernel.
std::span<const std::pair<std::string_view, std::string_view>> step_rules();

}  // namespace warpscope
