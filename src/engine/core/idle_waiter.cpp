#include "engine/core/idle_waiter.h"

#include "engine/core/retry.h"

namespace warpscope {
namespace {

constexpr Duration kShortestWait = std::chrono::milliseconds(1);

// These scale the patience. The times in brackets are for the usual one.
constexpr int kBriefDivisor = 10;       // 150 ms.
constexpr int kStalledDivisor = 100;    // 15 ms, so that a kernel that never ends does not slow every launch.
constexpr int kUnblockedMultiple = 80;  // Two minutes, where no kernel can be waiting for us.
constexpr int kOperationDivisor = 300;  // 5 ms for each operation that is queued,
constexpr std::size_t kMostOperationsCounted = 3000;  // up to 15 s.

}  // namespace

Duration IdleWaiter::brief_limit() const { return patience_ / kBriefDivisor; }

Duration IdleWaiter::fair_limit() const {
  if (stalled_) return patience_ / kStalledDivisor;
  if (!may_wait_) return patience_ * kUnblockedMultiple;
  return patience_ + patience_ / kOperationDivisor * std::min(backlog_, kMostOperationsCounted);
}

IdleWaiter::Outcome IdleWaiter::wait_for_devices(const Device* subject, Clock::time_point deadline) {
  if (capturing_) return {because(ReasonCode::kStreamCapture)};
  for (Device* device : devices_) {
    try {
      const Duration left = std::max<Duration>(deadline - Clock::now(), kShortestWait);
      if (!with_retries([&] { return device->wait_idle(left); })) return {because(ReasonCode::kGpuBusy)};
    } catch (const Error& error) {
      if (device != subject) continue;
      return {
          {ReasonCode::kContextLost, std::string("a kernel faulted and the context was lost (") + error.what() + ")"}};
    }
  }
  stalled_ = false;
  backlog_ = 0;
  return {};
}

IdleWaiter::Outcome IdleWaiter::settle(Gate::Lock& lock, const Device* subject, std::optional<Duration> limit) {
  if (capturing_) return {because(ReasonCode::kStreamCapture)};
  const Duration longest = limit.value_or(fair_limit());
  const auto deadline = Clock::now() + longest;
  Outcome outcome =
      gate_.drain(lock, longest) ? wait_for_devices(subject, deadline) : Outcome{because(ReasonCode::kGpuBusy)};
  if (outcome.timed_out() && longest >= patience_) stalled_ = true;
  return outcome;
}

bool IdleWaiter::is_at_rest() { return !gate_.has_calls() && wait_for_devices(nullptr, Clock::now()); }

}  // namespace warpscope
