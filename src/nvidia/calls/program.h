#pragma once

#include "nvidia/calls/context_registry.h"
#include "nvidia/calls/function_registry.h"
#include "nvidia/calls/graph_registry.h"

namespace warpscope::nvidia {

// Virtual memory is created in one call, mapped in a second and made accessible in a third.
struct VirtualMemory {
  struct Physical {
    MemoryKind kind = MemoryKind::kShared;
    std::uint32_t device = 0;
    Tier tier = Tier::kDevice;
    bool is_multicast = false;
  };
  struct Mapping {
    std::uint64_t bytes = 0;
    Handle allocation = 0;
    Physical physical;
  };

  std::map<Handle, Physical> allocations;
  std::map<Address, Mapping> mappings;
};

// The program's driver objects, which the handlers of its calls keep up to date. It lasts as long as the process.
// Needs the gate's lock.
struct Program {
  Program(ProcessState& state, std::function<void(const DeviceInfo&)> gpu_seen);

  [[nodiscard]] CollectionMode& mode() const { return *process.mode; }
  CudaDevice& device_of(CUcontext context) { return contexts.device_of(context); }
  // Whether the stream is recording a graph, so that nothing submitted to it runs.
  [[nodiscard]] bool is_captured(CUstream stream) const;

  void add_memory(const Region& region) const;
  // After a late start, only the driver knows whether the host's side of a copy is pinned.
  void discover_pinned_memory(const CopyWork& copy) const;
  // Unloading a module or destroying a context frees memory with no call to say which.
  void forget_freed_memory();

  ProcessState& process;
  ContextRegistry contexts;
  FunctionRegistry functions;
  GraphRegistry graphs;
  VirtualMemory virtual_memory;
  std::multimap<Handle, Handle> mipmap_levels;
  std::set<Handle> capturing_streams;
  // Only then is it worth asking about each launch's stream.
  bool has_stream_attributes = false;
  bool has_green_contexts = false;
};

}  // namespace warpscope::nvidia
