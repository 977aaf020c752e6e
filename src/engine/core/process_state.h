#pragma once

#include "engine/core/call_clock.h"
#include "engine/core/collection_mode.h"
#include "engine/core/cubin_registry.h"
#include "engine/core/idle_waiter.h"
#include "engine/core/reach.h"

namespace warpscope {

struct ProcessOptions {
  bool keeps_cubins = false;  // They can be copied only while they are being loaded.
  Duration patience = IdleWaiter::kUsualPatience;
  bool may_have_missed_contexts = false;  // CUDA had been started before its calls were followed.
  bool outlives_stuck_kernels = false;    // It is an interpreter that a person works in, so no wait may be long.
  bool may_replay = false;
  // The process has contexts, memory, streams and graphs that were never seen. Nothing may be replayed in it.
  bool is_late = false;
};

// What is known of the program, which lasts as long as its process, however many collections come and go. The handlers
// of its driver calls keep it up to date. Needs the gate's lock, except for `cubins` and `calls`.
struct ProcessState {
  explicit ProcessState(const ProcessOptions& options)
      : idle(gate, options.patience),
        cubins(options.keeps_cubins),
        outlives_stuck_kernels(options.outlives_stuck_kernels),
        is_late(options.is_late) {
    if (outlives_stuck_kernels || is_late) idle.kernels_may_wait();
  }

  // A context is about to be destroyed.
  void forget(Device& device) const {
    mode->forget(device);
    if (retired_mode != nullptr) retired_mode->forget(device);
  }

  Gate gate;
  IdleWaiter idle;
  MemoryMap memory;
  ReachFinder reach{memory};
  CubinRegistry cubins;
  CallClock calls;
  const bool outlives_stuck_kernels;
  const bool is_late;

  CollectionMode no_mode;
  CollectionMode* mode = &no_mode;         // That of the collection under way.
  CollectionMode* retired_mode = nullptr;  // One that has stood down, and waits for the process to come to rest.
};

}  // namespace warpscope
