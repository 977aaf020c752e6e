#include "engine/advise/host_sampler.h"

#include <utility>

#include "base/threads.h"
#include "model/step.h"
#include "sites/call_sites.h"

namespace warpscope {

HostSampler::HostSampler() : thread_(start_quiet_thread([this](const std::stop_token& stop) { run(stop); })) {}

void HostSampler::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(kLongStretch);
    const Clock::time_point since = between_calls_since_;
    if (since > Clock::now() - kLongStretch) continue;
    try {
      const CallSiteId site = CallSites::instance().sample_python();
      const std::lock_guard lock(mutex_);
      if (site != 0 && since == between_calls_since_.load()) ++seen_[site];
    } catch (const std::bad_alloc&) {
      return;  // The stretch is then charged to the call that ends it.
    }
  }
}

CallSiteId HostSampler::take_commonest() {
  const std::lock_guard lock(mutex_);
  const std::map<CallSiteId, int> seen = std::exchange(seen_, {});
  return seen.empty() ? 0 : std::ranges::max_element(seen, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace warpscope
