#pragma once

#include "engine/core/call_clock.h"
#include "engine/core/counter_access.h"
#include "engine/core/idle_waiter.h"
#include "engine/core/launch_rows.h"
#include "engine/core/reach.h"
#include "engine/core/watchdog.h"

namespace warpscope {

struct ReplayLimits {
  std::uint64_t block_bytes = 2 * kMiB;     // A snapshot hashes and copies memory in pieces of this size.
  std::uint64_t staging_bytes = 64 * kMiB;  // For the uploads of one window.
  std::uint64_t batch_bytes = 2 * kGiB;     // The runner is called once copies take this much.
};

// What a mode works with. All of it outlives the mode.
struct ModeEnvironment {
  // Of the process.
  IdleWaiter& idle;
  MemoryMap& memory;
  ReachFinder& reach;
  CallClock& calls;
  Tracer& tracer;
  const Instruments& instruments;

  // Of the collection.
  const Plan& plan;
  RecordSink& sink;
  LaunchRows& rows;
  CounterAccess& counters;
  CubinSpooler& cubins;
  Watchdog& watchdog;
};

}  // namespace warpscope
