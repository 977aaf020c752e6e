#pragma once

#include "engine/copies/window_sender.h"
#include "engine/core/collection_mode.h"
#include "engine/replay/replayer.h"
#include "engine/replay/room_sharing.h"

namespace warpscope {

// What the two replaying modes share: when a window must end, where it is replayed, and what becomes of it if the GPU
// will not rest.
class ReplayingMode : public CollectionMode {
 public:
  ReplayingMode(const ModeEnvironment& env, const ReplayLimits& limits, const RunnerSetup& runner,
                const Rendezvous& rendezvous)
      : env_(env),
        recorder_(env, limits),
        runner_(env, runner, rendezvous),
        replayer_(env),
        sender_(env, runner_, recorder_),
        room_(rendezvous.folder) {}

  [[nodiscard]] bool has_window() { return recorder_.window() != nullptr; }
  [[nodiscard]] bool minds_boundaries() override { return has_window(); }
  void before_boundary(Gate::Lock& lock, const Boundary& boundary) override;
  void before_stream_capture(Gate::Lock& lock) override { release_counters(lock); }
  void memory_added(const Region& region) override;
  void make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) override;
  void forget(Device& device) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override;

 protected:
  // Measures a window that has been taken from the recorder. The process is at rest. Returns whether its operations
  // could be run again, one by one, before others.
  virtual bool replay(Window& window) = 0;
  // The window will not be replayed. Nothing was changed, so nothing needs restoring.
  virtual void give_up(Window& window, const Reason& reason) = 0;
  // Something that cannot be recorded is about to happen, and a window is open.
  virtual void interrupt(Gate::Lock& lock, const Boundary& boundary) { close_before(lock, boundary); }

  // Returns the kernels that were found to wait for other work. The window may lose operations from its end.
  std::vector<std::string> replay_launches(Window& window);
  void replay_range(Window& window, LaunchId row);
  [[nodiscard]] bool fills_a_slice(const Window& window) const { return replayer_.fills_a_slice(window); }

  // Looks again for stored pointers, if memory has become visible since the open window's scan. Returns whether it has
  // let other threads run.
  bool scan_again_if_needed(Gate::Lock& lock);
  // Says that the collector takes memory of this GPU, for the run's other processes to ask for.
  void note_room_taken(Device& device);

  // Opens a window for the submission if it can. If not, the assessment gets the reason. Another thread may have
  // opened one meanwhile, and then this does nothing and returns false.
  bool open_for(Gate::Lock& lock, Submission& submission, Recorder::Assessment& assessment, Duration limit);
  // Whether the submission's replay could depend on what the host has downloaded since the last checkpoint.
  [[nodiscard]] bool follows_download(const Submission& submission);
  // Brings the process to rest and calls `add`. Returns the obstacle, if the same window is open and still needs that.
  Reason checkpoint(Gate::Lock& lock, const std::function<void()>& add);
  // What becomes of a window that has been replayed. Only if the program's work goes on unbroken can it lead in to
  // more.
  enum class Afterwards : std::uint8_t { kEnd, kLeadIn };
  // Leaves the window open if the GPU is still busy at the limit.
  void try_close(Gate::Lock& lock, Duration limit, Afterwards afterwards = Afterwards::kEnd);
  // The same, but the program goes on while the counters are evaluated. They are lost if it then ends abruptly, so
  // this is for when more work is known to follow.
  void try_close_and_go_on(Gate::Lock& lock, Duration limit, Afterwards afterwards);
  // These three leave no window open.
  void close_or_abandon(Gate::Lock& lock);
  void close_before(Gate::Lock& lock, const Boundary& boundary);
  void abandon(const Reason& reason);
  // Graphs cannot be launched while the range profiler is on.
  void release_counters(Gate::Lock& lock);

  ModeEnvironment env_;
  Recorder recorder_;
  RunnerClient runner_;

 private:
  Reason hazard_of_process(Device& device);
  Reason obstacle_to_replay(Device& device);
  [[nodiscard]] bool needs_runner(const Window& window);
  void free_own_memory(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes);
  void await_room_from_peers(Device& device, std::uint64_t bytes);
  void give_back_room(Gate::Lock& lock);

  Replayer replayer_;
  WindowSender sender_;
  RoomSharing room_;
  std::set<Device*> devices_with_room_taken_;

  Clock::time_point last_replay_;
  bool has_told_of_unseen_calls_ = false;
  Reason no_room_;  // Why the last snapshot failed. Finding out again costs a read of all memory.
  Clock::time_point no_room_until_;
};

}  // namespace warpscope
