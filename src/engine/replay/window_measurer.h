#pragma once

#include <set>

#include "engine/replay/recorder.h"
#include "engine/replay/rehearsal.h"
#include "engine/replay/slice_measurer.h"

namespace warpscope {

// Runs a closed window again under the profiler, in the program's context or in the runner's. It throws if it fails,
// and leaves memory in any state. The process must have its turn with the counters.
class WindowMeasurer {
 public:
  explicit WindowMeasurer(const ModeEnvironment& env) : env_(env), slices_(env) {}

  // Adds each operation that has been measured to `settled`. Those that the rehearsal finds to wait get no counters.
  void measure_launches(Window& window, Rehearsal& rehearsal, std::set<const Operation*>& settled);
  // Gives the rows of those their reason, adds them to `settled`, and returns their kernels.
  std::vector<std::string> report_waiting(const Rehearsal& rehearsal, std::set<const Operation*>& settled);
  // Measures the whole window as one range, with its streams concurrent. Returns why it must not, if so.
  Reason measure_range(Window& window, LaunchId row);

  [[nodiscard]] SliceMeasurer& slices() { return slices_; }
  [[nodiscard]] const SliceMeasurer& slices() const { return slices_; }

 private:
  void run_from(Window& window, const Snapshot& start, std::span<const Operation> operations);
  // `earlier` are the operations between `start` and the first of `operations`.
  void measure_after(Window& window, const Snapshot& start, std::span<const Operation> earlier,
                     const std::vector<const Operation*>& operations);

  ModeEnvironment env_;
  SliceMeasurer slices_;
};

}  // namespace warpscope
