#pragma once

#include "replay/idle_waiter.h"
#include "replay/journal.h"
#include "replay/memory_map.h"
#include "replay/watchdog.h"

namespace warpscope {

// What every strategy works with. It outlives them.
struct Workshop {
  Gate& gate;
  IdleWaiter& idle;
  MemoryMap& memory;
  Journal& journal;
  Watchdog& watchdog;
  RecordSink& sink;
};

// A driver call that no window can contain.
struct Barrier {
  std::string call;
  bool blocks = false;  // The call itself waits for the GPU, so waiting first costs the program nothing.
};

// One way of getting the passes that counters need: a --replay-mode. Every function is called with the gate's lock
// held, and may let go of it for a while.
class Strategy {
 public:
  virtual ~Strategy() = default;

  // Asked first about a plain launch. If it is passed over, nothing more is read or told of it.
  virtual bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) { return false; }
  virtual void before_work(Submission& submission) = 0;
  virtual void after_work(Submission& submission, bool succeeded) = 0;
  // False if a barrier would change nothing now, so that there is no need to find out whether a call is one.
  [[nodiscard]] virtual bool minds_barriers() { return true; }
  virtual void before_barrier(const Barrier& /*barrier*/) {}
  // Follows the barrier of a stream capture. The profiler cannot be turned off during one.
  virtual void before_capture() {}
  // The program has waited for the GPU, or read from it.
  virtual void after_synchronize() {}

  virtual void memory_added(const Region& /*region*/) {}
  // The program is about to take device memory, or with no size to ask how much is free.
  virtual void make_room(Device& /*device*/, std::optional<std::uint64_t> /*bytes*/) {}
  virtual void before_context_ends(Device& /*device*/) {}

  // Profiler start and stop, or the NVTX ranges that stand for them.
  virtual void region_began(const std::string& /*name*/) {}
  virtual void region_ended() {}
  // Only a survey is told of every range.
  virtual void nvtx_changed(std::uint64_t /*token*/, bool /*opened*/, const NvtxRange& /*range*/) {}

  // Profiling has failed. Lets go of whatever would get in the program's way.
  virtual void stand_down() noexcept {}
  // Called now and then from the collector's own thread.
  virtual void tidy() {}
  // Spools all that is pending, because a capture or the process is ending. Returns false to be called again.
  virtual bool flush(bool process_ends) = 0;
};

}  // namespace warpscope
