#pragma once

#include <functional>

#include "nvidia/cupti/cupti_library.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

// The counters of a whole device over one interval, on the activity trace's clock.
struct PmSample {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::vector<double> values;
};

// Samples a one-pass configuration on a timer. No other collector may be on.
class PmSampler {
 public:
  // The most that one `decode` can take. Each needs up to 24 KB.
  static constexpr std::uint64_t kMostSamples = 16384;

  PmSampler(const DeviceInfo& device, CounterConfig config);

  // Comes before `start`, and discards the samples that have not been decoded. The sampler must be stopped.
  void set_up(std::uint64_t interval_ns, std::uint64_t buffer_bytes);
  void start();
  void stop();
  // About how many samples wait to be decoded.
  [[nodiscard]] std::uint64_t backlog() const;

  // Takes all waiting samples from the GPU, in place of those of the last call. Returns false if some were lost.
  bool decode();
  // The decoded samples. Those that `wanted` turns down by their times are left out, and cost nothing.
  [[nodiscard]] std::vector<PmSample> evaluate(const std::function<bool(const PmSample&)>& wanted) const;

 private:
  struct Disable {
    void operator()(CUpti_PmSampling_Object* object) const noexcept;
  };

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
  std::vector<PmSample> decoded_;  // Their times only.
  bool next_is_first_ = false;
  std::unique_ptr<CUpti_PmSampling_Object, Disable> object_;
};

// The largest start of the list that the chip has and can sample in one pass.
CounterConfig configure_timed(const std::string& chip, const std::vector<std::string>& metrics);

}  // namespace warpscope::nvidia
