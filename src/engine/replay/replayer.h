#pragma once

#include "engine/replay/recorder.h"
#include "engine/replay/slice_measurer.h"

namespace warpscope {

// Runs a closed window again under the profiler, and then puts back the state that the program's own run left. The
// process must be at rest. Rows that get no counters get their reason.
class Replayer {
 public:
  explicit Replayer(const ModeEnvironment& env) : env_(env), measurer_(env) {}

  // The window may still be open.
  [[nodiscard]] bool fills_a_slice(const Window& window) const;
  // Returns the kernels that were found to wait for other work.
  std::vector<std::string> replay_launches(Window& window);
  // Measures the whole window as one range, with its streams concurrent.
  void replay_range(Window& window, LaunchId row);

  void forget(const Device& device) { measurer_.forget(device); }

 private:
  // Runs `replay` between saving and putting back the program's state. Returns why it failed, if it did.
  Reason replay_and_restore(Window& window, const std::function<void()>& replay);
  void run_from(Window& window, const Snapshot& start, std::span<const Operation> operations);
  // `earlier` are the operations between `start` and the first of `operations`.
  void measure_after(Window& window, const Snapshot& start, std::span<const Operation> earlier,
                     const std::vector<const Operation*>& operations);
  void prepare(Window& window);
  void restore(Window& window, const Snapshot& state);

  ModeEnvironment env_;
  SliceMeasurer measurer_;
};

}  // namespace warpscope
