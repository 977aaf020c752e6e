#pragma once

#include <thread>

#include "base/files.h"
#include "engine/core/instruments.h"

namespace warpscope {

// The plan's metrics as one GPU can collect them.
struct DeviceMetrics {
  std::string chip;
  std::vector<CounterConfig> groups;  // Their metrics, one after another, are the device's metric table.
  std::size_t metric_count = 0;
  std::uint32_t passes = 0;

  // One group's values in their place in the table, with NaN elsewhere.
  [[nodiscard]] std::vector<double> widen(std::size_t group, const std::vector<double>& values) const;
};

// Where the processes of one run meet, and what this one is called there.
struct Rendezvous {
  std::filesystem::path folder;
  std::string process_name;
};

// Hands out the GPU's counters, which one process can use at a time. The processes of a run take turns through a lock
// file for each GPU. Needs the gate's lock.
class CounterAccess {
 public:
  // `after_using_cupti` runs whenever CUPTI may have put in exit handlers of its own.
  CounterAccess(const Instruments& instruments, const MetricRequest& request, RecordSink& sink, Rendezvous rendezvous,
                std::function<void()> after_using_cupti)
      : instruments_(instruments),
        request_(request),
        sink_(sink),
        rendezvous_(std::move(rendezvous)),
        after_using_cupti_(std::move(after_using_cupti)) {}

  // Tells the launcher and the run's other processes that this one uses the GPU.
  void announce(const DeviceInfo& gpu);
  // Whether another process of this run uses it too.
  [[nodiscard]] bool is_shared(const Device& device) const;

  // CUPTI says only that the counters are taken. If the GPU is shared, one of our own processes is the likely holder.
  [[nodiscard]] Reason with_likely_holder(const Device& device, const Reason& failure) const;

  // Both also put their answer in the report.
  const DeviceMetrics& metrics_of(const Device& device);
  std::string chip_of(const Device& device);

  // Waits for the other processes of this run. Throws Error at the limit.
  void take_turn(const Device& device, Duration limit = std::chrono::minutes(2));
  // Tells the run's other processes on this GPU how many collectives this one has reached in this run.
  void reach_collective(const Device& device, std::uint32_t run, std::uint64_t count) const;
  // Waits until they all have reached as many. Returns false at the limit.
  [[nodiscard]] bool await_peers(const Device& device, std::uint32_t run, std::uint64_t count, Duration limit) const;
  // Tells the run's other processes that a pause of theirs would slow down the steps that this one is timing.
  void set_timing(bool is_timing) noexcept;
  [[nodiscard]] bool is_a_peer_timing() const;
  [[nodiscard]] bool holds_turn() const { return static_cast<bool>(turn_); }
  // Runs a step that begins by taking the counters, again and again for a few seconds if another tool has them.
  void when_free(const std::function<void()>& take);
  // Configures the profiler and starts a pass, with that patience.
  RangeProfiler& start_first_pass(const Device& device, const std::function<void(RangeProfiler&)>& configure);
  // Makes way for another of CUPTI's collectors, and keeps the turn.
  void disable_profiler() noexcept;
  void release() noexcept;

  // Runs `evaluate` on another thread, which may read the profiler's counter data. It must not throw.
  void evaluate_aside(std::function<void()> evaluate);
  void await_evaluation() noexcept { evaluation_ = {}; }

  // Call it after each kind of use of CUPTI.
  void note_use();

 private:
  const Instruments& instruments_;
  const MetricRequest& request_;
  RecordSink& sink_;
  Rendezvous rendezvous_;
  std::function<void()> after_using_cupti_;
  int uses_noted_ = 0;
  std::map<std::uint32_t, std::string> chips_;
  std::map<std::uint32_t, DeviceMetrics> metrics_;  // By ordinal.
  std::filesystem::path timing_file_ = rendezvous_.folder / ("timing." + rendezvous_.process_name);
  FileDescriptor turn_;
  std::string turn_uuid_;
  std::unique_ptr<RangeProfiler> profiler_;
  Handle profiled_context_ = 0;
  std::jthread evaluation_;
  bool found_busy_ = false;
};

}  // namespace warpscope
