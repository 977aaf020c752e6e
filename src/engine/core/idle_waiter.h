#pragma once

#include "engine/core/device.h"
#include "engine/core/gate.h"

namespace warpscope {

// Brings the process to rest: no driver call under way and no work on any of its contexts. It never waits without a
// limit, because a kernel may be waiting for the very thread that it holds. Needs the gate's lock.
class IdleWaiter {
 public:
  // How long the program is held for a kernel that might be waiting for it. Other limits are multiples of it.
  static constexpr Duration kUsualPatience = std::chrono::milliseconds(1500);

  struct Outcome {
    Reason obstacle;  // None if at rest.

    explicit operator bool() const { return !obstacle; }
    [[nodiscard]] bool timed_out() const { return obstacle.code == ReasonCode::kGpuBusy; }
  };

  IdleWaiter(Gate& gate, Duration patience) : gate_(gate), patience_(patience) {}

  void add(Device& device) { devices_.push_back(&device); }
  void remove(Device& device) { std::erase(devices_, &device); }

  // Waiting for a context would spoil a stream capture in it.
  void set_capturing(bool capturing) { capturing_ = capturing; }
  [[nodiscard]] bool capturing() const { return capturing_; }

  // The program has a second stream, or memory that the host or a peer can write under a running kernel.
  void kernels_may_wait() { may_wait_ = true; }
  [[nodiscard]] bool may_wait() const { return may_wait_; }
  void queued(std::size_t operations) { backlog_ += operations; }
  void program_synchronized();
  // A collective ends only when the job's other processes have launched theirs, and they may be paused as we are.
  void collective_launched() {
    has_collectives_ = true;
    collective_in_flight_ = true;
  }
  [[nodiscard]] bool has_collectives() const { return has_collectives_; }
  [[nodiscard]] bool collective_in_flight() const { return collective_in_flight_; }
  // A kernel known to wait has been let through, so the next waits should be short.
  void expect_busy() { stalled_ = true; }

  [[nodiscard]] Duration patience() const { return patience_; }
  // For a wait that is tried again later if it fails.
  [[nodiscard]] Duration brief_limit() const;
  // For when there is another way to get counters.
  [[nodiscard]] Duration shortest_limit() const;
  // How long a rehearsed kernel may run beyond twice its time in the program, before it is taken to be waiting.
  [[nodiscard]] Duration grace() const { return patience_ / 6; }
  // For a wait on other processes of the job.
  [[nodiscard]] Duration peer_limit() const;
  // For when giving up costs counters: longer with more work queued, and short if the last wait failed.
  [[nodiscard]] Duration fair_limit() const;

  // A fault in a context other than `subject` is no obstacle. The limit is `fair_limit` unless one is given.
  Outcome settle(Gate::Lock& lock, const Device* subject, std::optional<Duration> limit = std::nullopt);
  // Waits, by default for `fair_limit`, only for what is ahead in one of the program's streams. Other threads go on
  // meanwhile.
  Outcome await_stream(Gate::Lock& lock, Device& device, Handle stream, std::optional<Duration> limit = std::nullopt);
  // Whether the process is at rest already.
  bool is_at_rest();
  void let_others_run(Gate::Lock& lock, Duration time) { gate_.pause(lock, time); }
  // Keeps other threads' calls out until the one that is about to start has ended. The process must be at rest.
  void keep_others_out() { gate_.reserve_for_next_call(); }

 private:
  Outcome wait_for_devices(const Device* subject, Clock::time_point deadline);

  Gate& gate_;
  Duration patience_;
  std::vector<Device*> devices_;
  bool capturing_ = false;
  std::size_t backlog_ = 0;
  bool may_wait_ = false;
  bool stalled_ = false;
  bool has_collectives_ = false;
  bool collective_in_flight_ = false;
  bool collectives_end_ = false;  // One has been seen to.
};

}  // namespace warpscope
