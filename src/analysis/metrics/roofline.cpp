#include "analysis/metrics/roofline.h"

#include <algorithm>
#include <span>

#include "analysis/metrics/load.h"
#include "analysis/metrics/peaks.h"

namespace warpscope {
namespace {

struct LevelSpec {
  const char* name;
  Metric rate;
  Metric peak_rate;
  double bytes_per_count;
};

// A wavefront is one cycle of L1's 128-byte data path, which shared memory uses too.
constexpr LevelSpec kLevels[] = {{"DRAM", Metric::kDramByteRate, Metric::kPeakDramByteRate, 1},
                                 {"L2", Metric::kL2ByteRate, Metric::kPeakL2ByteRate, 1},
                                 {"L1/shared", Metric::kWavefrontRate, Metric::kPeakWavefrontRate, 128}};

std::optional<Bandwidth> bandwidth_at(const LaunchView& view, const LevelSpec& level) {
  const std::optional<double> rate = view[level.rate];
  const std::optional<double> peak = view[level.peak_rate];
  if (!rate || !peak || *peak <= 0) return std::nullopt;
  return Bandwidth{*rate * level.bytes_per_count, *peak * level.bytes_per_count};
}

std::optional<double> ceiling(const LaunchView& view, const std::string& name) {
  const auto found = view.gpu.ceilings.find(name);
  return found == view.gpu.ceilings.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<Bandwidth> dram_bandwidth(const LaunchView& view) {
  if (!is_sampled_in_step(view)) return bandwidth_at(view, kLevels[0]);
  const std::optional<double> read = view[Metric::kDramReadBytes];
  const std::optional<double> written = view[Metric::kDramWriteBytes];
  const double duration_ns = view.duration_ns().value_or(0);
  const double peak = dram_peak(view.gpu.info);
  if (!read || !written || duration_ns <= 0 || peak <= 0) return std::nullopt;
  return Bandwidth{1e9 * (*read + *written) / duration_ns, peak};
}

bool is_sampled_in_step(const LaunchView& view) {
  return view.profile.settings.mode == Mode::kAdvise && !view[Metric::kDuration] && view[Metric::kSmClock];
}

std::vector<Roofline> rooflines_by_activity(const LaunchView& view) {
  const Load load(view);
  const double share_of_highest_clock =
      view[Metric::kSmClock].value_or(0) / std::max(1000 * view[Metric::kClockRate].value_or(0), 1.0);
  const double peak = share_of_highest_clock * fp32_peak(view.gpu.info);
  const double rate = load[Unit::kFma] * peak;
  if (rate <= 0) return {};
  return {{"FMA pipe", rate * view.duration_ns().value_or(0) / 1e9, rate, peak}};
}

std::vector<Roofline> rooflines_of(const LaunchView& view, const Section& section) {
  std::vector<Roofline> rooflines;
  const double duration_ns = view[Metric::kDuration].value_or(0);
  for (const RooflineSpec& spec : section.rooflines) {
    const double flops = view(spec.work).value_or(0);
    const double peak = view(spec.peak).value_or(0);
    if (flops <= 0 || peak <= 0 || duration_ns <= 0) continue;
    Roofline roofline{spec.label, flops, 1e9 * flops / duration_ns, peak, ceiling(view, spec.label)};
    for (const LevelSpec& level :
         std::span(kLevels, section.chart == Chart::kHierarchicalRoofline ? std::size(kLevels) : 1)) {
      const std::optional<Bandwidth> bandwidth = bandwidth_at(view, level);
      if (!bandwidth || bandwidth->bytes_per_second <= 0) continue;
      const double intensity = roofline.flops_per_second / bandwidth->bytes_per_second;
      roofline.levels.push_back({level.name, bandwidth->peak, intensity, std::min(peak, intensity * bandwidth->peak),
                                 ceiling(view, level.name)});
    }
    rooflines.push_back(std::move(roofline));
  }
  return rooflines;
}

}  // namespace warpscope
