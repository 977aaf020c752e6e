#pragma once

#include "engine/replay/recorder.h"
#include "engine/replay/window_measurer.h"

namespace warpscope {

// Runs a closed window again in the program's own context, and then puts back the state that the program's own run
// left. The process must be at rest. Rows that get no counters get their reason.
class Replayer {
 public:
  explicit Replayer(const ModeEnvironment& env) : env_(env), measurer_(env) {}

  // The window may still be open.
  [[nodiscard]] bool fills_a_slice(const Window& window) const;
  // Returns the kernels that were found to wait for other work.
  std::vector<std::string> replay_launches(Window& window);
  // Measures the whole window as one range, with its streams concurrent.
  void replay_range(Window& window, LaunchId row);

  void forget(const Device& device) { measurer_.slices().forget(device); }

 private:
  // Runs `replay` between saving and putting back the program's state. Returns why it failed, if it did.
  Reason replay_and_restore(Window& window, const std::function<void()>& replay);
  void restore(Window& window, const Snapshot& state);

  ModeEnvironment env_;
  WindowMeasurer measurer_;
};

}  // namespace warpscope
