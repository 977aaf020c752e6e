#pragma once

#include <unordered_map>

#include "engine/core/cubin_registry.h"
#include "engine/core/memory_map.h"
#include "nvidia/driver/cuda_device.h"
#include "sites/native_stack.h"

namespace warpscope::nvidia {

struct LaunchableFunction {
  std::shared_ptr<const KernelFunction> kernel;
  Dim3 cluster;  // Fixed at compile time, if it is.
};

// Where a function is met. Only in the call that launches it does the stack show whose it is.
enum class Sighting : std::uint8_t { kLaunch, kElsewhere };

// What the program's function handles stand for. Needs the gate's lock.
class FunctionRegistry {
 public:
  // `add_variable` is told of each variable of a module when the first of its kernels is seen.
  FunctionRegistry(CubinRegistry& cubins, std::function<void(const Region&)> add_variable)
      : cubins_(cubins), add_variable_(std::move(add_variable)) {}

  // Takes a CUfunction or a CUkernel, and loads it if the driver has put that off. Throws Error for a bad handle.
  const LaunchableFunction& resolve(CudaDevice& device, Handle handle, Sighting sighting = Sighting::kElsewhere);
  // The calling thread has just loaded the module. That tells whose kernels are in a graph that is built node by node.
  void note_loader(Handle module) { loaders_[module] = callers_.binary_calling_driver(); }
  [[nodiscard]] bool was_seen(Handle handle) const;

  // Unloading frees handles for reuse. What is still loaded is found again at its next launch.
  void forget_all();
  void forget_module(Handle module) { loaders_.erase(module); }

 private:
  struct Owner {
    std::string binary;
    bool is_built_by_library = false;
    bool is_editable = true;
  };
  struct Variables {
    std::vector<Address> addresses;
    Reason hazard;
  };

  Variables add_variables(CudaDevice& device, Handle module, const LoadedCubin& cubin);

  void attribute(KernelFunction& kernel, Sighting sighting);

  CubinRegistry& cubins_;
  std::function<void(const Region&)> add_variable_;
  std::map<std::pair<Handle, Handle>, LaunchableFunction> functions_;  // By handle, then context.
  std::unordered_map<Handle, Variables> variables_;                    // By module.
  DriverCallers callers_;
  std::unordered_map<Handle, std::string> loaders_;  // By module.
  // By name and code, so that it outlasts the handles.
  std::map<std::pair<std::string, std::uint64_t>, Owner> launched_by_;
};

// The region of a module's variable, which is managed memory if it was declared __managed__.
Region variable_region(const Device& device, Handle module, Span span);

}  // namespace warpscope::nvidia
