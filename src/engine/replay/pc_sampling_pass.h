#pragma once

#include <deque>

#include "engine/core/mode_environment.h"
#include "engine/replay/slice.h"

namespace warpscope {

// PC samples for each selected launch.
//
// Once the range profiler has been used, CUPTI 13.0 attributes no samples to functions that were loaded before the
// sampler was enabled. So each slice runs second copies of its cubins, with the originals' variables and settings.
class PcSamplingPass {
 public:
  void run(const ModeEnvironment& env, const Slice& slice);
  void unload_copies(const Device& device) { copies_.erase(device.context()); }

 private:
  // Unloading a copy makes CUPTI 13.0 lose samples of the next that takes its addresses, so it is put off.
  std::map<Handle, std::deque<std::unique_ptr<ModuleCopy>>> copies_;  // By context.
};

}  // namespace warpscope
