#pragma once

#include "replay/replayer.h"

namespace warpscope {

// What the two replaying modes share: when a window must end, and what becomes of it if the GPU will not rest.
class ReplayStrategy : public Strategy {
 public:
  ReplayStrategy(const Workshop& shop, Instruments& instruments, const RecorderLimits& limits)
      : shop_(shop), instruments_(instruments), recorder_(shop, limits), replayer_(shop, instruments) {}

  [[nodiscard]] bool minds_barriers() override { return recorder_.window() != nullptr; }
  void before_barrier(const Barrier& barrier) override;
  void before_capture() override { release_counters(); }
  void memory_added(const Region& region) override;
  void make_room(Device& device, std::optional<std::uint64_t> bytes) override;
  void before_context_ends(Device& device) override;
  void stand_down() noexcept override {
    recorder_.take();
    instruments_.release_counters();
  }
  void tidy() override;
  bool flush(bool process_ends) override;

 protected:
  // Measures a window that has been taken from the recorder. The process is at rest.
  virtual void replay(Window& window) = 0;
  // The window will not be replayed. Nothing was changed, so nothing needs restoring.
  virtual void give_up(Window& window, const std::string& reason) = 0;
  // Something that cannot be recorded is about to happen.
  virtual void interrupt(const Barrier& barrier) { close_or_abandon(barrier.blocks); }

  // Opens a window for the submission if it can. If not, the assessment gets the reason. Another thread may have
  // opened one meanwhile, and then this does nothing and returns false.
  bool open_for(Submission& submission, Recorder::Assessment& assessment);
  // Leaves the window open if the GPU is still busy at the limit.
  void try_close(Duration limit);
  // The same, but the program goes on while the counters are evaluated. They are lost if it then ends abruptly, so
  // this is for when more work is known to follow.
  void try_close_and_go_on(Duration limit);
  void close_or_abandon(bool without_limit);
  void abandon(const std::string& reason);
  // Graphs cannot be launched while the range profiler is on.
  void release_counters();

  Workshop shop_;
  Instruments& instruments_;
  Recorder recorder_;
  Replayer replayer_;

 private:
  Clock::time_point last_replay_;
  std::string no_room_;  // Why the last snapshot failed. Finding out again costs a read of all memory.
  Clock::time_point no_room_until_;
};

}  // namespace warpscope
