#pragma once

#include "analysis/metrics/load.h"
#include "analysis/metrics/roofline.h"
#include "analysis/metrics/stalls.h"
#include "analysis/rules/finding.h"
#include "analysis/rules/waste.h"
#include "analysis/source/source_profile.h"

namespace warpscope {

constexpr double kSectorBytes = 32;
// The best of cuBLAS's kernels, and plain chains of multiply-adds, keep their pipes this busy.
constexpr double kReachOfPipes = 0.9;

// What a kernel does on the tensor cores, counted as if its inputs had 16 bits.
struct TensorWork {
  double flops = 0;
  double peak = 0;  // For each second, at the clock that it ran at.
  double share_of_peak = 0;
  bool forgoes_wgmma = false;  // It uses mma.sync on Hopper, which cannot reach that peak.
};

// What every rule may look at. The metrics that one reads beyond this are its `Inputs`. It points into the profile.
struct Evidence {
  Evidence(const LaunchView& view, const SourceProfile* source_profile, std::span<const Roofline> its_rooflines);

  const Profile& profile;
  const Launch& launch;
  const Gpu& gpu;
  const CallSite& site;
  std::string_view name;  // Mangled.
  Author author;
  bool is_kernel;  // One kernel alone, so that its shape says something of its counters.
  bool from_cold_cache;
  std::optional<double> duration_ns;  // As measured, or else as in the program.
  double fixed_share;                 // Of the duration, what any launch takes to start and end.
  std::optional<Occupancy> occupancy;
  Load load;
  std::optional<Bandwidth> dram;
  double bus_load = 0;  // Its own traffic to host memory, as a share of what the bus carries.
  std::span<const Roofline> rooflines;
  std::optional<TensorWork> tensor;
  const SourceProfile* source;
  std::optional<FmaProduct> fma_product;  // Only with code.
  bool is_sampled;
  // From samples, or else from counters. Producer warps are left out, since they wait by design.
  StallShares stalls;
  std::map<std::string, double> impossible_values;
  std::vector<std::string> metrics_without_value;

  [[nodiscard]] bool has_counts() const { return source != nullptr && source->has_counts(); }
  [[nodiscard]] bool has_code() const { return has_counts() && source->has_sass; }
  // Whether its blocks all run at once and about fill the GPU, so that each takes tile after tile.
  [[nodiscard]] bool is_persistent() const;
  // So short that only fewer and larger launches would help much.
  [[nodiscard]] bool is_short() const { return fixed_share > 1.0 / 3; }
  [[nodiscard]] std::optional<double> dram_bytes() const;
  // A unit's load while the kernel works, as a share of the most that a kernel can reach there.
  [[nodiscard]] double nearness(Unit unit) const;
  // The share of the warps' time in these states. Nothing without stalls. A warp at a barrier waits for others, so
  // that time is spread over what those do.
  [[nodiscard]] std::optional<double> share_in(std::initializer_list<std::string_view> reasons) const;
  // The same for some of the samples.
  [[nodiscard]] double share_of_samples(double samples) const;
  [[nodiscard]] std::optional<std::int64_t> constant(std::string_view constant_name) const;

 private:
  double reach_of_dram_;
  double working_samples_ = 0;
};

}  // namespace warpscope
