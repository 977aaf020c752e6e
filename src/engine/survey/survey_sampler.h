#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "engine/core/mode_environment.h"
#include "engine/survey/sample_cutter.h"

namespace warpscope {

// Samples one device's counters on a timer, and decodes them and cuts them at kernel boundaries on its own thread.
// Destroying it stops the sampling and spools the rest.
class SurveySampler {
 public:
  SurveySampler(const ModeEnvironment& env, const Device& device, const CounterSchedule& schedule);

  // Thread-safe.
  void add_work(const Timing& timing, std::optional<LaunchId> row);

  // The interval is about to change, or is changing, and work that runs meanwhile gets no counters. Both are
  // thread-safe.
  [[nodiscard]] bool wants_pause() const { return wants_pause_; }
  // The GPU has no work, and will get none until `wants_pause` is false. Without this, the change comes a little later.
  void grant_pause() { has_pause_ = true; }

 private:
  void run(const std::stop_token& stop);
  void take_step();
  void widen_interval();
  void pass_on_decoded();
  void end_tracks();
  void cut(std::uint64_t until_ns);

  std::uint32_t ordinal_;
  RecordSink& sink_;
  const Tracer& tracer_;
  CounterConfig config_;
  std::unique_ptr<PmSampler> sampler_;
  std::uint64_t interval_ns_;
  std::optional<std::uint64_t> decoded_until_ns_;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> wants_pause_ = false;
  std::atomic<bool> has_pause_ = false;
  std::mutex mutex_;  // For the cutter.
  SampleCutter cutter_;
  std::jthread thread_;
};

}  // namespace warpscope
