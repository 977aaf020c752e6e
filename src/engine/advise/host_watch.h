#pragma once

#include <algorithm>

#include "engine/core/host_sampler.h"
#include "model/step.h"

namespace warpscope {

// Samples the host during one phase of `advise`, and keeps its stalls by step. Needs the gate's lock.
class HostWatch {
 public:
  HostWatch(const CallClock& calls, Duration shortest) : sampler_(calls, shortest) {}

  // Where the host spent the stretch before the call that is being made, which is part of the step under way.
  CallSiteId take() {
    const CallSiteId site = sampler_.take();
    const auto length_ns = static_cast<std::uint64_t>(CallClock::stretch_before_call().length().count());
    if (site != 0) stalls_.push_back({steps_, site, length_ns});
    return site;
  }

  // `spent` is the time of all steps so far.
  void step_ended(Duration spent) {
    ++steps_;
    spent_ = spent;
  }
  // The host runs ahead of the GPU, so the steps may turn out to have taken longer.
  void gpu_caught_up(Duration spent) { spent_ = spent; }

  // Adds the steps that are complete.
  void describe(Step& step) const {
    step.steps_watched = steps_;
    step.watched_ns = static_cast<std::uint64_t>(std::max(spent_, Duration()).count());
    step.stalls.assign(stalls_.begin(), std::ranges::find(stalls_, steps_, &HostStall::step));
  }

 private:
  HostSampler sampler_;
  std::uint64_t steps_ = 0;
  Duration spent_{};
  std::vector<HostStall> stalls_;  // A phase lasts a few seconds, which bounds their number.
};

}  // namespace warpscope
