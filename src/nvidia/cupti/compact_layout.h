#pragma once

#include "engine/core/instruments.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

// For the basic set it is a twentieth of CUPTI's own layout, which takes a tenth of a long replay just to clear and to
// fill.
class CompactLayout final : public CounterLayout {
 public:
  explicit CompactLayout(const CounterConfig& config);

  [[nodiscard]] bool is_usable() const override { return !prefix_.empty(); }
  [[nodiscard]] std::size_t bytes(std::size_t capacity) const override;
  void clear(std::size_t capacity, Bytes& counter_data) const override;
  bool validate(const Bytes& counter_data) override;

 private:
  [[nodiscard]] CUpti_Profiler_CounterDataImageOptions options(std::size_t capacity) const;

  MetricCatalog catalog_;
  // A throughput passes over a part that has no value and gives a wrong one itself, so its parts are validated too.
  CounterConfig with_parts_;
  Bytes prefix_;  // nvperf's description of the layout.
  bool is_validated_ = false;
};

}  // namespace warpscope::nvidia
