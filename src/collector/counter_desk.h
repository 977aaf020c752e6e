#pragma once

#include "collector/session.h"
#include "nvidia/cupti/range_profiler.h"

namespace warpscope::collector {

// The plan's metrics as one GPU can collect them.
struct DeviceMetrics {
  std::string chip;
  std::vector<nvidia::CounterConfig> groups;  // Their metrics, one after another, are the device's metric table.
  std::size_t metric_count = 0;
  std::uint32_t passes = 0;

  // One group's values in their place in the table, with NaN elsewhere.
  [[nodiscard]] std::vector<double> widen(std::size_t group, const std::vector<double>& values) const;
};

// Hands out the GPU's counters, which one process can use at a time. Needs the gate's lock.
class CounterDesk {
 public:
  // `after_first_use` runs whenever CUPTI may have put in exit handlers of its own.
  CounterDesk(Session& session, std::function<void()> after_first_use)
      : session_(session), after_first_use_(std::move(after_first_use)) {}

  const DeviceMetrics& metrics_of(const nvidia::CudaDevice& device);
  // Also puts it in the report.
  std::string chip_of(const nvidia::CudaDevice& device);

  // Waits for the other processes of this run. Throws Error at the limit.
  void take_turn(const nvidia::CudaDevice& device, Duration limit);
  // Configures the profiler and starts a pass, waiting a few seconds if another tool has the counters.
  nvidia::RangeProfiler& start_first_pass(nvidia::CudaDevice& device,
                                          const std::function<void(nvidia::RangeProfiler&)>& configure);
  // Runs `evaluate` on another thread, which may read the profiler's counter data. It must not throw.
  void evaluate_aside(std::function<void()> evaluate);
  void await_evaluation() noexcept { evaluation_ = {}; }
  // Makes way for another of CUPTI's collectors, and keeps the turn.
  void disable_profiler() noexcept;
  void release() noexcept;
  [[nodiscard]] bool holds_turn() const { return static_cast<bool>(turn_); }
  [[nodiscard]] bool is_shared(const nvidia::CudaDevice& device) const;

  void note_use();

 private:
  Session& session_;
  std::function<void()> after_first_use_;
  int uses_to_note_ = 3;
  std::map<std::uint32_t, std::string> chips_;
  std::map<std::uint32_t, DeviceMetrics> metrics_;  // By ordinal.
  FileDescriptor turn_;
  std::string turn_uuid_;
  std::unique_ptr<nvidia::RangeProfiler> profiler_;
  std::jthread evaluation_;
  bool found_busy_ = false;
};

// Every Device in a collector is a CudaDevice.
inline nvidia::CudaDevice& real(Device& device) { return dynamic_cast<nvidia::CudaDevice&>(device); }

}  // namespace warpscope::collector
