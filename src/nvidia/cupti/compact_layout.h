#pragma once

#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

// Counter data that holds totals in place of a value for each SM or slice of L2, wherever the metrics allow. For the
// basic set it is a twentieth of CUPTI's own, which takes a tenth of a long replay just to clear and to fill.
class CompactLayout {
 public:
  explicit CompactLayout(const CounterConfig& config);

  // False if this CUPTI cannot make one, or if `vet` has found it wanting.
  [[nodiscard]] bool is_usable() const { return !prefix_.empty(); }
  [[nodiscard]] std::size_t bytes(std::size_t capacity) const;
  void clear(std::size_t capacity, Bytes& counter_data) const;
  // Whether every metric can be worked out from data in this layout, given such data with all its passes.
  bool vet(const Bytes& counter_data);

 private:
  [[nodiscard]] CUpti_Profiler_CounterDataImageOptions options(std::size_t capacity) const;

  MetricCatalog catalog_;
  // A throughput passes over a part that has no value and gives a wrong one itself, so its parts are vetted too.
  CounterConfig with_parts_;
  Bytes prefix_;  // nvperf's description of the layout.
  bool vetted_ = false;
};

}  // namespace warpscope::nvidia
