#include "engine/core/watchdog.h"

#include "base/threads.h"

namespace warpscope {

Watchdog::Watchdog(GiveUp give_up)
    : give_up_(std::move(give_up)),
      thread_(start_quiet_thread([this](const std::stop_token& stop) { patrol(stop); })) {}

void Watchdog::patrol(const std::stop_token& stop) {
  // It counts ticks and not the clock, so that time spent suspended (Ctrl-Z) is not taken for a hang.
  constexpr std::chrono::milliseconds kTick{250};
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    stopped_.wait_for(lock, stop, kTick, [] { return false; });
    if (left_ && (*left_ -= kTick) < -kTick) {
      left_.reset();
      give_up_(
          what_ +
              " did not finish under the profiler. Leave it out with --exclude-kernel, or use --replay-mode app-range",
          guarded_);
    }
  }
}

Watchdog::Watch::Watch(Watchdog& watchdog, std::string what, Duration limit) : watchdog_(watchdog) {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.what_ = std::move(what);
  watchdog_.left_ = limit;
}

Watchdog::Watch::~Watch() {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.left_.reset();
}

}  // namespace warpscope
