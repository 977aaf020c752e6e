#pragma once

#include <set>

#include "collector/function_registry.h"
#include "collector/graph_registry.h"
#include "replay/strategy.h"
#include "spool/run_folder.h"

namespace warpscope::collector {

// What the collector knows of the program, kept up to date by the handlers of its driver calls. Needs the gate's lock.
class Session {
 public:
  // `process_name` identifies this process in the run folder.
  Session(const spool::RunFolder& run_folder, std::string process_name, Plan run_plan, RecordSink& records,
          Tracer& tracer);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // The device of a context, made at first use. Throws Error for a bad context.
  nvidia::CudaDevice& device_of(CUcontext context);
  // Gives back all that we hold in any context, since the program may be about to destroy it.
  void leave_contexts();
  void context_destroyed(CUcontext context);
  // Unloading a module or destroying a context frees memory with no call to say which.
  void forget_freed_memory();

  void add_memory(const Region& region);

  // Profiler start and stop. They mark regions, unless NVTX ranges do.
  void profiler_started();
  void profiler_stopped();
  void nvtx_changed(std::uint64_t token, bool opened, const std::string& label);

  [[nodiscard]] Workshop workshop() { return {gate, idle, memory, journal, watchdog_, sink}; }

  const spool::RunFolder& folder;
  const std::string name;
  const Plan plan;
  RecordSink& sink;
  Gate gate;
  IdleWaiter idle{gate};
  MemoryMap memory;
  Journal journal;
  CubinRegistry cubins;
  FunctionRegistry functions;
  GraphRegistry graphs;
  std::unique_ptr<Strategy> strategy;

  // Virtual memory is mapped in one call and made accessible in another.
  struct Physical {
    MemoryKind kind = MemoryKind::kShared;
    std::uint32_t device = 0;
  };
  struct Mapping {
    std::uint64_t bytes = 0;
    Handle allocation = 0;
    Physical physical;
  };
  std::map<Handle, Physical> allocations;
  std::map<Address, Mapping> mappings;
  std::multimap<Handle, Handle> mipmap_levels;
  std::set<Handle> capturing_streams;

 private:
  [[nodiscard]] const char* paused_by() const;
  void begin_region(const std::string& label);

  Watchdog watchdog_;
  std::map<CUcontext, std::unique_ptr<nvidia::CudaDevice>> devices_;
  std::map<CUdevice, DeviceInfo> described_;
  bool profiler_on_;
  bool in_region_ = false;
  bool marked_any_ = false;
  std::uint64_t region_token_ = 0;
};

}  // namespace warpscope::collector
