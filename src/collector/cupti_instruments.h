#pragma once

#include "collector/counter_desk.h"
#include "collector/passes.h"

namespace warpscope::collector {

// Measures replayed work with CUPTI's collectors, one after another.
class CuptiInstruments final : public Instruments {
 public:
  CuptiInstruments(Session& session, CounterDesk& desk) : session_(session), desk_(desk) {}

  void take_turn(Device& device) override;
  void measure(const Slice& slice) override;
  void await_results() noexcept override { desk_.await_evaluation(); }
  void measure_range(Device& target, LaunchId row, const std::function<void()>& rewind,
                     const std::function<void()>& run) override;
  [[nodiscard]] bool holds_counters() const override { return desk_.holds_turn(); }
  void release_counters() noexcept override { desk_.release(); }
  void before_context_ends() override { pc_sampling_.unload_copies(); }
  bool is_shared(const Device& device) override;

 private:
  // Appends one configuration's values to those of the selected launches. It is valid until the profiler is next used.
  using Evaluation = std::function<void(std::vector<record::Values>&)>;

  const Bytes& run_passes(const Slice& slice, const nvidia::RangeSetup& setup, const IssueKernel& launch,
                          record::Progress progress);
  Evaluation count(const Slice& slice, const nvidia::CounterConfig& config, const record::Progress& progress);
  void spool_aside(std::vector<record::Values> results, Evaluation last);
  void collect_beside(const Slice& slice, record::Data data, const std::function<void()>& pass);

  Session& session_;
  CounterDesk& desk_;
  std::map<const nvidia::CounterConfig*, nvidia::CompactLayout> layouts_;
  PcSamplingPass pc_sampling_;
};

}  // namespace warpscope::collector
