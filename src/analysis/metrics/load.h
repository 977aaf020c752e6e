#pragma once

#include <array>

#include "analysis/metrics/launch_view.h"

namespace warpscope {

// How busy each unit was, as a fraction of its peak. A unit that was not measured counts as idle.
class Load {
 public:
  explicit Load(const LaunchView& view);

  [[nodiscard]] double operator[](Unit unit) const { return busy_.at(static_cast<std::size_t>(unit)); }
  [[nodiscard]] bool measures(Unit unit) const { return measured_.at(static_cast<std::size_t>(unit)); }
  [[nodiscard]] Unit busiest() const;
  [[nodiscard]] double highest() const { return highest_; }
  // Whether all units were measured, so that low figures mean an idle GPU.
  [[nodiscard]] bool complete() const { return compute && memory; }
  [[nodiscard]] bool uses_tensor_cores() const;

  const std::optional<double> compute;
  const std::optional<double> memory;

 private:
  std::array<double, kUnitCount> busy_{};
  std::array<bool, kUnitCount> measured_{};
  double highest_ = 0;
};

}  // namespace warpscope
