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

  // How much of the time since then has gone on setting the sampler up again. Thread-safe.
  Duration set_up_time_since(Clock::time_point start);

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
  std::mutex mutex_;  // For the next three.
  Clock::time_point set_up_began_;
  std::optional<Clock::time_point> set_up_ended_ = Clock::time_point();
  SampleCutter cutter_;
  std::jthread thread_;
};

}  // namespace warpscope
