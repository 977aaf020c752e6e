#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "engine/core/call_clock.h"
#include "sites/python_stacks.h"

namespace warpscope {

// Finds what the host is doing, and at which Python line, while it makes no call to CUDA for long. It has a thread of
// its own, which only reads: the program's threads are never stopped or sent a signal.
class HostSampler {
 public:
  // Stretches that are shorter than a millisecond are many, and each matters little. Only a few steps can afford them.
  static constexpr Duration kShortestStall = std::chrono::milliseconds(1);

  // Stretches below `shortest` are not sampled. The clock must outlive this.
  HostSampler(const CallClock& calls, Duration shortest);

  // For the thread that is making a call: the site at which the host spent most of the stretch before it. 0 if that had
  // no sample.
  CallSiteId take();

 private:
  struct Seen {
    CallSite site;  // Of the first such sample.
    std::uint64_t thread = 0;
    Duration time{};
  };

  void run(const std::stop_token& stop);
  void sample(Clock::time_point stretch_start, Duration stands_for);

  const CallClock& calls_;
  Duration shortest_;

  // Only the sampler's thread uses these two.
  Address collecting_flag_ = 0;
  std::map<std::vector<PythonStacks::Place>, CallSite> known_stacks_;

  std::mutex mutex_;
  Clock::time_point sampled_stretch_;  // Its start.
  std::map<CallSite::HostWorkKey, Seen> seen_;

  std::jthread thread_;
};

}  // namespace warpscope
