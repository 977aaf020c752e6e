#pragma once

#include "engine/copies/runner_process.h"
#include "engine/core/mode_environment.h"
#include "engine/core/process_state.h"

namespace warpscope {

struct CollectionSetup {
  Plan plan;
  RecordSink* sink = nullptr;  // Must outlive the collection.
  Rendezvous rendezvous;
  RunnerSetup runner;
  ReplayLimits limits;

  // Whether the launcher wants launches collected now. It is asked for each launch.
  std::function<bool()> is_switched_on = [] { return true; };
  // Runs whenever CUPTI may have put in exit handlers of its own.
  std::function<void()> after_using_cupti = [] {};
  // The watchdog's last resort, after it has spooled why. The device is the one whose memory is rewound, if any is.
  std::function<void(Device*)> end_program;
};

// One plan's collecting, from its start to its end: the plan, where its records go, and its mode. A process can have
// one collection after another. Needs the gate's lock, and is destroyed only when the process is at rest.
class Collection {
 public:
  Collection(ProcessState& process, Tracer& tracer, const Instruments& instruments, CollectionSetup setup);
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;
  ~Collection();

  [[nodiscard]] CollectionMode& mode() { return *mode_; }
  [[nodiscard]] RecordSink& sink() const { return *setup_.sink; }
  // If not, there is no need to call `nvtx_changed`.
  [[nodiscard]] bool follows_nvtx() const;

  void gpu_seen(const DeviceInfo& gpu) { counters_.announce(gpu); }
  // Profiler start and stop mark regions, unless NVTX ranges do.
  void profiler_started(Gate::Lock& lock);
  void profiler_stopped(Gate::Lock& lock);
  void nvtx_changed(Gate::Lock& lock, const NvtxTracker::Change& change);
  // Keeps PyTorch's operators on for as long as launches may get rows.
  void ask_for_operators();

  // The launcher has switched collection off, and may switch it on again.
  void switched_off() { rows_.selector().restart_counts(); }
  // Spools how many launches the filters have turned down so far.
  void report_tally() { rows_.flush_tally(); }

 private:
  [[nodiscard]] const char* paused_by() const;
  void begin_region(Gate::Lock& lock, const std::string& name);
  void end_region(Gate::Lock& lock);

  const CollectionSetup setup_;
  Tracer& tracer_;
  LaunchRows rows_;
  CounterAccess counters_;
  CubinSpooler cubins_;
  Watchdog watchdog_;
  std::unique_ptr<CollectionMode> mode_;

  bool profiler_on_;
  bool in_region_ = false;
  bool marked_any_ = false;
  std::uint64_t region_token_ = 0;  // Of the NVTX range that is the region.
};

}  // namespace warpscope
