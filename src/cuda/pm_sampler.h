#pragma once

#include <functional>

#include "cuda/cupti_library.h"
#include "cuda/metric_catalog.h"

namespace warpscope::cuda {

// The counters of a whole device over one interval, on the activity trace's clock.
struct PmSample {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::vector<double> values;
};

// Samples a one-pass configuration on a timer. No other collector may be on.
class PmSampler {
 public:
  // The most that one `read` can give. Each takes 24 KB.
  static constexpr std::uint64_t kMostSamples = 16384;

  PmSampler(const DeviceInfo& device, CounterConfig config, std::uint64_t buffer_bytes);

  // Between `stop` and `start`, after the last samples have been read.
  void set_interval(std::uint64_t interval_ns);
  void start();
  void stop();
  // About how many samples wait to be read.
  [[nodiscard]] std::uint64_t backlog() const;

  struct Batch {
    std::vector<PmSample> samples;
    bool lost_some = false;
  };
  // After `stop`, decodes all samples. Those that `wanted` turns down by their times are not evaluated, and are left
  // out.
  Batch read(const std::function<bool(const PmSample&)>& wanted);

 private:
  struct Disable {
    void operator()(CUpti_PmSampling_Object* object) const noexcept;
  };

  void prepare_image();

  CounterConfig config_;
  MetricCatalog catalog_;
  std::uint64_t buffer_bytes_;
  std::optional<double> cycles_per_ns_;  // Set on chips whose timer counts cycles.
  std::uint64_t interval_ns_ = 1;
  Clock::time_point started_at_;
  std::optional<Clock::time_point> stopped_at_;
  Bytes counter_data_;
  bool skip_first_ = false;
  std::unique_ptr<CUpti_PmSampling_Object, Disable> object_;
};

// The largest start of the list that the chip has and can sample in one pass.
CounterConfig configure_timed(const std::string& chip, const std::vector<std::string>& metrics);

}  // namespace warpscope::cuda
