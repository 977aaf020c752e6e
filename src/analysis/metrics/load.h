#pragma once

#include <array>
#include <span>

#include "analysis/metrics/launch_view.h"

namespace warpscope {

// How busy each unit was, as a fraction of its peak. A unit that was not measured counts as idle.
class Load {
 public:
  explicit Load(const LaunchView& view);

  [[nodiscard]] double operator[](Unit unit) const { return busy_.at(static_cast<std::size_t>(unit)); }
  [[nodiscard]] Unit busiest() const;
  [[nodiscard]] double highest() const { return highest_; }
  // Whether all units were measured, so that low figures mean an idle GPU.
  [[nodiscard]] bool complete() const { return compute && memory; }
  // Compilers also send moves down the tensor pipe, which keeps it a few percent busy.
  [[nodiscard]] bool uses_tensor_cores() const { return (*this)[Unit::kTensor] > 0.1; }
  // The share of the duration that could go if these units lost this share of their work: the roofs' limit on a gain.
  [[nodiscard]] double headroom(std::span<const Unit> relieved = {}, double removed = 0) const;

  const std::optional<double> compute;
  const std::optional<double> memory;

 private:
  std::array<double, kUnitCount> busy_{};
  double highest_ = 0;
};

}  // namespace warpscope
