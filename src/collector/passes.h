#pragma once

#include <deque>

#include "collector/session.h"
#include "replay/instruments.h"

// The passes over a slice other than those for counters. Each spools its own results and throws Error if it has none.
namespace warpscope::collector {

// Stands in for issuing a kernel.
using IssueKernel = std::function<void(const Operation&, const KernelWork&)>;

// Runs a slice once from its start, under the watchdog.
void run_slice(Session& session, const Slice& slice, const std::function<void()>& before_first,
               const IssueKernel& launch);

// Times the launches a few more times, so that a comparison knows their spread.
void repeat_for_spread(Session& session, const Slice& slice);
void sample_on_timer(Session& session, const Slice& slice, const std::string& chip);
void count_instructions(Session& session, const Slice& slice, const std::string& chip);

// PC samples for each selected launch.
//
// Once the range profiler has been used, CUPTI 13.0 attributes no samples to functions that were loaded before the
// sampler was enabled. So each slice runs second copies of its cubins, with the originals' variables and settings.
class PcSamplingPass {
 public:
  void run(Session& session, const Slice& slice);
  void unload_copies() { copies_.clear(); }

 private:
  // Unloading a copy makes CUPTI 13.0 lose samples of the next that takes its addresses, so it is put off.
  std::deque<nvidia::LoadedModule> copies_;
};

}  // namespace warpscope::collector
