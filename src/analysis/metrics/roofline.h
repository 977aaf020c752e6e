#pragma once

#include "analysis/metrics/launch_view.h"
#include "analysis/metrics/sections.h"

namespace warpscope {

// One kind of arithmetic against its peak and against the bandwidth of each level of memory.
struct Roofline {
  struct Level {
    std::string name;
    double peak_bytes_per_second = 0;
    double intensity = 0;  // FLOP for each byte at this level.
    double roof = 0;       // FLOP/s at that intensity.
    std::optional<double> measured_bytes_per_second;
  };

  std::string name;
  double flops = 0;
  double flops_per_second = 0;
  double peak = 0;
  std::optional<double> measured_peak;  // From `calibrate`.
  std::vector<Level> levels;            // Those that the launch moved any bytes at.
};

// Those of the section's kinds that the launch did any of.
// Whether its counters come from the timer of `advise`, which sees how busy a pipe is but counts no operations.
bool is_sampled_in_step(const LaunchView& view);
// For such a launch. Each busy cycle counts as multiply-adds, so this is an upper bound.
std::vector<Roofline> rooflines_by_activity(const LaunchView& view);

std::vector<Roofline> rooflines_of(const LaunchView& view, const Section& section);

struct Bandwidth {
  double bytes_per_second = 0;
  double peak = 0;
};
std::optional<Bandwidth> dram_bandwidth(const LaunchView& view);

}  // namespace warpscope
