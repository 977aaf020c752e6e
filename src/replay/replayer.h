#pragma once

#include "replay/instruments.h"
#include "replay/recorder.h"

namespace warpscope {

// Runs a closed window again for the instruments, and then puts back the state that the program's own run left.
// The process must be at rest. Rows that get no counters get their reason.
class Replayer {
 public:
  // Measuring one more kernel in a pass costs about a thirtieth of starting and stopping the pass.
  static constexpr std::size_t kLongestUnselectedRun = 32;

  Replayer(const Workshop& shop, Instruments& instruments) : shop_(shop), instruments_(instruments) {}

  // Returns the kernels that were found to wait for other work.
  std::vector<std::string> replay_launches(Window& window);
  // Measures the whole window as one range, with its streams concurrent.
  void replay_range(Window& window, LaunchId row);

 private:
  // Runs `replay` between saving and putting back the program's state. Returns why it failed, if it did.
  std::string guarded(Window& window, const std::function<void()>& replay);

  Workshop shop_;
  Instruments& instruments_;
};

}  // namespace warpscope
