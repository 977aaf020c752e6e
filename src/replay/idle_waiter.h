#pragma once

#include "model/device.h"
#include "replay/gate.h"

namespace warpscope {

// Brings the process to rest: no driver call under way and no work on any of its contexts. It never waits without a
// limit, because a kernel may be waiting for the very thread that it holds. Needs the gate's lock.
class IdleWaiter {
 public:
  // How long the program is held for a kernel that might be waiting for it.
  static constexpr Duration kPatience = std::chrono::milliseconds(1500);

  struct Outcome {
    std::string obstacle;  // Empty if at rest.
    bool timed_out = false;

    explicit operator bool() const { return obstacle.empty(); }
  };

  explicit IdleWaiter(Gate& gate, Duration patience = kPatience) : gate_(gate), patience_(patience) {}

  void add(Device& device) { devices_.push_back(&device); }
  void remove(Device& device) { std::erase(devices_, &device); }

  // Waiting for a context would spoil a stream capture in it.
  void set_capturing(bool capturing) { capturing_ = capturing; }
  [[nodiscard]] bool capturing() const { return capturing_; }

  // The program has a second stream, or memory that the host or a peer can write under a running kernel.
  void kernels_may_wait() { may_wait_ = true; }
  [[nodiscard]] bool may_wait() const { return may_wait_; }
  void queued(std::size_t operations) { backlog_ += operations; }
  void program_synchronized() { backlog_ = 0; }
  // A kernel known to wait has been let through, so the next waits should be short.
  void expect_busy() { stalled_ = true; }

  [[nodiscard]] Duration patience() const { return patience_; }
  // For when giving up costs counters: longer with more work queued, and short if the last wait failed.
  [[nodiscard]] Duration fair_limit() const;

  // A fault in a context other than `subject` is no obstacle.
  Outcome settle(const Device* subject, Duration limit);

 private:
  Gate& gate_;
  Duration patience_;
  std::vector<Device*> devices_;
  bool capturing_ = false;
  std::size_t backlog_ = 0;
  bool may_wait_ = false;
  bool stalled_ = false;
};

}  // namespace warpscope
