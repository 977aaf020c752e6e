#pragma once

#include "nvidia/cupti/range_session.h"

namespace warpscope::nvidia {

// Owns range profiling on one context. Destroy it before that context. The GPU's counters are reserved from the
// first `start`, which takes 200 ms longer than the others, until it is destroyed.
class RangeProfiler {
 public:
  explicit RangeProfiler(CUcontext context) : context_(context) {}

  [[nodiscard]] CUcontext context() const { return context_; }
  [[nodiscard]] std::size_t capacity() const { return setup_.capacity; }

  // Begins with empty counter data. The configuration and the layout must outlive the profiler.
  void configure(RangeSetup setup);
  // Goes on at `pass` with counter data from earlier passes, which may come from another process.
  void resume(const RangeSetup& setup, std::size_t pass, const Bytes& counter_data);

  void start();
  // Returns whether all passes have been submitted.
  bool stop();
  // Throws unless the counter data then holds exactly `ranges` ranges, since CUPTI can lose them silently.
  const Bytes& decode(std::size_t ranges);

 private:
  [[nodiscard]] bool session_serves(const RangeSetup& setup) const;
  [[nodiscard]] std::optional<std::size_t> capacity_in_session(const RangeSetup& setup) const;
  void open_session(const RangeSetup& setup);

  CUcontext context_;
  RangeSetup setup_;
  Bytes counter_data_;  // The session points to it.
  std::unique_ptr<RangeSession> session_;
  bool finished_all_passes_ = false;
};

// The values of each of the ranges. It spreads many ranges over several threads, since each takes 2 ms.
std::vector<std::vector<double>> evaluate_ranges(const CounterConfig& config, const Bytes& counter_data,
                                                 std::span<const std::size_t> ranges);

}  // namespace warpscope::nvidia
