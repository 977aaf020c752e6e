#pragma once

#include "engine/replay/pc_sampling_pass.h"

namespace warpscope {

// Measures replayed work with CUPTI's collectors, one after another, and spools the results. It throws if it has none,
// and may leave the program's memory in any state. The process must have its turn with the counters.
class SliceMeasurer {
 public:
  explicit SliceMeasurer(const ModeEnvironment& env) : env_(env) {}

  // Its counter values are evaluated and spooled after it returns, until `CounterAccess::await_evaluation` does.
  void measure(const Slice& slice);
  void measure_range(Device& device, LaunchId row, const std::function<void()>& rewind,
                     const std::function<void()>& run);

  // What a kernel that is not selected adds to each pass, beyond its own time.
  Duration cost_of_unselected(const Device& device) const;
  // How many may be counted in one slice. Throws Error if the GPU has no counters.
  [[nodiscard]] std::size_t most_kernels(const Device& device) const;
  void forget(const Device& device) { pc_sampling_.unload_copies(device); }

 private:
  [[nodiscard]] std::uint32_t passes_on(const Device& device) const;
  // Appends one configuration's values to those of the selected launches. It is valid until the profiler is next used.
  using Evaluation = std::function<void(std::vector<record::Values>&)>;

  // Issues one kernel of a pass.
  using CountKernel = std::function<void(const Operation&, RangeProfiler&)>;

  const Bytes& run_passes(const Slice& slice, const RangeSetup& setup, const CountKernel& launch,
                          record::Progress progress);
  Evaluation count(const Slice& slice, const CounterConfig& config, const record::Progress& progress);
  void spool_aside(std::vector<record::Values> results, Evaluation last);
  void collect_beside(const Slice& slice, record::Data data, const std::function<void()>& pass);

  ModeEnvironment env_;
  std::map<const CounterConfig*, std::unique_ptr<CounterLayout>> layouts_;
  PcSamplingPass pc_sampling_;
};

}  // namespace warpscope
