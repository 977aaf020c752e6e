#include "engine/core/idle_waiter.h"

#include "engine/core/retry.h"

namespace warpscope {
namespace {

constexpr Duration kShortestWait = std::chrono::milliseconds(1);
constexpr Duration kBetweenLooks = std::chrono::microseconds(100);

// These scale the patience. The times in brackets are for the usual one.
constexpr int kBriefDivisor = 10;       // 150 ms.
constexpr int kStalledDivisor = 100;    // 15 ms, so that a kernel that never ends does not slow every launch.
constexpr int kPeerMultiple = 10;       // 15 s.
constexpr int kUnblockedMultiple = 80;  // Two minutes, where no kernel can be waiting for us.
constexpr int kOperationDivisor = 300;  // 5 ms for each operation that is queued,
constexpr std::size_t kMostOperationsCounted = 3000;  // up to 15 s.

}  // namespace

Duration IdleWaiter::brief_limit() const { return patience_ / kBriefDivisor; }

Duration IdleWaiter::shortest_limit() const { return patience_ / kStalledDivisor; }

Duration IdleWaiter::peer_limit() const { return patience_ * kPeerMultiple; }

void IdleWaiter::program_synchronized() {
  backlog_ = 0;
  if (has_collectives_) collectives_end_ = true;
}

Duration IdleWaiter::fair_limit() const {
  if (stalled_) return shortest_limit();
  if (collective_in_flight_ && collectives_end_) return peer_limit();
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
  collective_in_flight_ = false;
  program_synchronized();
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

IdleWaiter::Outcome IdleWaiter::await_stream(Gate::Lock& lock, Device& device, Handle stream,
                                             std::optional<Duration> limit) {
  // Even asking about an event can spoil a capture.
  if (capturing_) return {because(ReasonCode::kStreamCapture)};
  const Clock::time_point deadline = Clock::now() + limit.value_or(fair_limit());
  const std::unique_ptr<StreamMark> mark = device.mark_programs_stream(stream);
  while (!mark->is_reached()) {
    if (Clock::now() > deadline) {
      stalled_ = true;
      return {because(ReasonCode::kGpuBusy)};
    }
    gate_.pause(lock, kBetweenLooks);
    if (capturing_) return {because(ReasonCode::kStreamCapture)};
  }
  return {};
}

bool IdleWaiter::is_at_rest() { return !gate_.has_calls() && wait_for_devices(nullptr, Clock::now()); }

}  // namespace warpscope
