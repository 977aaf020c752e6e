#pragma once

#include <functional>

#include "engine/core/instruments.h"
#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

class CuptiPmSampler : public PmSampler {
 public:
  // The most that one `decode` can take. Each needs up to 24 KB.
  static constexpr std::uint64_t kMostSamples = 16384;

  CuptiPmSampler(const DeviceInfo& device, CounterConfig config);

  void set_up(std::uint64_t interval_ns, std::uint64_t buffer_bytes) override;
  void start() override;
  void stop() override;
  [[nodiscard]] std::uint64_t backlog() const override;
  bool decode() override;
  [[nodiscard]] std::vector<PmSample> evaluate(const std::function<bool(const PmSample&)>& wanted) const override;

 private:
  struct Disable {
    void operator()(CUpti_PmSampling_Object* object) const noexcept;
  };

  void size_counter_data(std::uint64_t samples);
  void prepare_counter_data(std::uint64_t samples);
  void read_times();

  std::uint32_t ordinal_;
  CounterConfig config_;
  MetricCatalog catalog_;
  std::optional<double> cycles_per_ns_;  // Set on chips whose timer counts cycles.
  std::uint64_t interval_ns_ = 1;
  Clock::time_point waiting_since_;
  std::optional<Clock::time_point> stopped_at_;
  Bytes counter_data_;
  std::uint64_t room_in_samples_ = 0;
  std::vector<PmSample> decoded_;  // Their times only.
  bool next_is_first_ = false;
  std::unique_ptr<CUpti_PmSampling_Object, Disable> object_;
};

}  // namespace warpscope::nvidia
