#pragma once

#include "engine/core/gate.h"
#include "engine/core/memory_map.h"
#include "engine/core/nvtx_tracker.h"
#include "engine/core/submission.h"

namespace warpscope {

// A driver call that no window can contain.
struct Boundary {
  std::string call;
  bool blocks = false;        // The call itself waits for the GPU, so waiting first costs the program nothing.
  bool submits_work = false;  // A launch or a copy that could not be read.
};

enum class Flush : std::uint8_t {
  kPause,  // The program runs on, so a flush that cannot be done now is tried again.
  kFinal,  // The process or a context is ending. What cannot be measured now is given up.
};

// One way of collecting: a --replay-mode, `advise`, `survey`, `sample` or `memory`. It is told what the program does,
// on the program's threads and always under the gate's lock. This class itself collects nothing, and stands in between
// collections.
class CollectionMode {
 public:
  virtual ~CollectionMode() = default;

  // Asked first about a plain launch. If it is passed over, nothing more is read or told of it.
  virtual bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) { return true; }
  // These two come before and after the driver runs the call.
  virtual void before_work(Gate::Lock& /*lock*/, Submission& /*submission*/) {}
  virtual void after_work(Gate::Lock& /*lock*/, Submission& /*submission*/, bool /*succeeded*/) {}
  // These two come around a call that waits for the GPU.
  virtual void wait_began(std::uint32_t /*correlation*/) {}
  virtual void wait_ended(std::uint32_t /*correlation*/) {}
  // The program has waited for the GPU, or read from it.
  virtual void after_wait_or_download(Gate::Lock& /*lock*/) {}

  // False if a boundary would change nothing now, so that there is no need to find out whether a call is one.
  [[nodiscard]] virtual bool minds_boundaries() { return false; }
  virtual void before_boundary(Gate::Lock& /*lock*/, const Boundary& /*boundary*/) {}
  // Follows the boundary of a stream capture. The profiler cannot be turned off during one.
  virtual void before_stream_capture(Gate::Lock& /*lock*/) {}

  virtual void memory_added(const Region& /*region*/) {}
  // The driver had no room for this thread's call.
  virtual void ran_out_of_memory() {}
  // The program is about to take device memory, or with no size to ask how much is free.
  virtual void make_room(Gate::Lock& /*lock*/, Device& /*device*/, std::optional<std::uint64_t> /*bytes*/) {}

  // The last chance to measure what a context has run.
  virtual void before_context_ends(Gate::Lock& lock, const Device& /*device*/) { flush(lock, Flush::kFinal); }
  // Lets go of all that is in the device's context or points to the device. It may come with no warning, and twice.
  virtual void forget(Device& /*device*/) {}

  // Profiler start and stop, or the NVTX ranges that stand for them.
  virtual void region_began(Gate::Lock& /*lock*/, const std::string& /*name*/) {}
  virtual void region_ended(Gate::Lock& /*lock*/) {}
  // Only a survey is told of every range.
  virtual void nvtx_changed(const NvtxTracker::Change& /*change*/) {}

  // Called ten times a second, from the collector's own thread.
  virtual void on_timer(Gate::Lock& /*lock*/) {}
  // Spools all that is pending. Returns false to be called again.
  virtual bool flush(Gate::Lock& /*lock*/, Flush /*kind*/) { return true; }

  // The collection is over, perhaps through a failure in the middle of any function above. Lets go at once of whatever
  // could change how the program runs. After this, only `forget` and the destructor are called. The destructor runs
  // once the process is at rest, so whatever takes a wait for the GPU to release is left to it.
  virtual void stand_down() noexcept {}
};

}  // namespace warpscope
