#include "engine/core/gate.h"

namespace warpscope {

void Gate::call_ended() {
  reserved_ = false;
  --calls_;
  changed_.notify_all();
}

bool Gate::wait(Lock& lock, std::optional<Duration> limit, const std::function<bool()>& is_done) {
  const std::uint64_t cancellations_before = cancellations_;
  const auto is_over = [&] { return cancellations_ != cancellations_before || is_done(); };
  ++waiters_;
  if (limit) {
    changed_.wait_for(lock, *limit, is_over);
  } else {
    changed_.wait(lock, is_over);
  }
  --waiters_;
  if (cancellations_ != cancellations_before) throw Cancelled();
  return is_done();
}

bool Gate::drain(Lock& lock, Duration limit) {
  wait(lock, std::nullopt, [this] { return is_open(); });
  draining_ = true;
  const bool drained = wait(lock, limit, [this] { return calls_ == 0; });
  draining_ = false;
  changed_.notify_all();
  return drained;
}

void Gate::pause(Lock& lock, Duration time) {
  wait(lock, time, [] { return false; });
  wait(lock, std::nullopt, [this] { return is_open(); });
}

void Gate::cancel_waits() {
  ++cancellations_;
  draining_ = false;
  reserved_ = false;
  changed_.notify_all();
}

}  // namespace warpscope
