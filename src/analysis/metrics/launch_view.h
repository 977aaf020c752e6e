#pragma once

#include "analysis/metrics/formula.h"
#include "analysis/metrics/occupancy.h"
#include "model/metrics.h"
#include "model/profile.h"

namespace warpscope {

// CUPTI does not supply launch__* and device__attribute_* values, nor theoretical occupancy.
bool is_computed_metric(const std::string& name);
bool comes_from_instruction_counts(const std::string& name);
std::vector<std::string> computed_metrics(const DeviceInfo& device);

// One launch's metrics by name, counted and computed alike. It points into the profile.
class LaunchView {
 public:
  LaunchView(const Profile& whole, const Launch& one);

  // Nothing if it is missing, or if it cannot be true.
  [[nodiscard]] std::optional<double> operator[](const std::string& name) const;
  [[nodiscard]] std::optional<double> operator[](Metric metric) const;
  [[nodiscard]] std::optional<double> operator()(const Formula& formula) const;
  [[nodiscard]] std::string unit(const std::string& name) const;
  // Ratios whose parts come from different passes, and that came out above 100%.
  [[nodiscard]] std::map<std::string, double> impossible_values() const;
  // The measured duration, or failing that the one in the program.
  [[nodiscard]] std::optional<double> duration_ns() const;
  [[nodiscard]] bool is_kernel() const { return launch.site.origin <= Origin::kGraph; }

  const Profile& profile;
  const Launch& launch;
  const Gpu& gpu;
  const std::optional<Occupancy> occupancy;
};

}  // namespace warpscope
