#include "replay/idle_waiter.h"

#include <algorithm>

#include "base/error.h"
#include "replay/reasons.h"

namespace warpscope {

using namespace std::chrono_literals;

Duration IdleWaiter::fair_limit() const {
  if (stalled_) return patience_ / 100;
  if (!may_wait_) return patience_ * 80;
  return patience_ + patience_ / 300 * std::min<std::size_t>(backlog_, 3000);
}

IdleWaiter::Outcome IdleWaiter::settle(const Device* subject, Duration limit) {
  if (capturing()) return {reason::kCapturing};
  const auto deadline = Clock::now() + limit;
  const auto timed_out = [&] {
    stalled_ = stalled_ || limit >= patience_;
    return Outcome{reason::kBusy, true};
  };
  if (!gate_.drain(limit)) return timed_out();
  if (capturing()) return {reason::kCapturing};
  for (Device* device : devices_) {
    try {
      if (!device->wait_idle(std::max<Duration>(deadline - Clock::now(), 1ms))) return timed_out();
    } catch (const Error& error) {
      if (device == subject) return {std::string("a kernel faulted and the context was lost (") + error.what() + ")"};
    }
  }
  stalled_ = false;
  backlog_ = 0;
  return {};
}

}  // namespace warpscope
