#pragma once

#include "nvidia/cupti/range_session.h"

namespace warpscope::nvidia {

class CuptiRangeProfiler : public RangeProfiler {
 public:
  explicit CuptiRangeProfiler(CUcontext context) : context_(context) {}

  [[nodiscard]] std::size_t capacity() const override { return setup_.capacity; }
  void configure(RangeSetup setup) override;
  void resume(const RangeSetup& setup, std::size_t pass, const Bytes& counter_data) override;
  void start() override;
  void set_counting(bool is_counting) override { session_->set_counting(is_counting); }
  bool stop() override;
  const Bytes& decode(std::size_t ranges) override;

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
