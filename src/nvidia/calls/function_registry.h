#pragma once

#include <unordered_map>

#include "engine/core/cubin_registry.h"
#include "engine/core/memory_map.h"
#include "nvidia/driver/cuda_device.h"

namespace warpscope::nvidia {

struct LaunchableFunction {
  std::shared_ptr<const KernelFunction> kernel;
  Dim3 cluster;  // Fixed at compile time, if it is.
};

// What the program's function handles stand for. Needs the gate's lock.
class FunctionRegistry {
 public:
  // `add_variable` is told of each variable of a module when the first of its kernels is seen.
  FunctionRegistry(CubinRegistry& cubins, std::function<void(const Region&)> add_variable)
      : cubins_(cubins), add_variable_(std::move(add_variable)) {}

  // Takes a CUfunction or a CUkernel, and loads it if the driver has put that off. Throws Error for a bad handle.
  const LaunchableFunction& resolve(CudaDevice& device, Handle handle);
  [[nodiscard]] bool was_seen(Handle handle) const;

  // Unloading frees handles for reuse. What is still loaded is found again at its next launch.
  void forget_all();

 private:
  struct Variables {
    std::vector<Address> addresses;
    Reason hazard;
  };

  Variables add_variables(CudaDevice& device, Handle module, const LoadedCubin& cubin);

  CubinRegistry& cubins_;
  std::function<void(const Region&)> add_variable_;
  std::map<std::pair<Handle, Handle>, LaunchableFunction> functions_;  // By handle, then context.
  std::unordered_map<Handle, Variables> variables_;                    // By module.
};

// The region of a module's variable, which is managed memory if it was declared __managed__.
Region variable_region(const Device& device, Handle module, Span span);

}  // namespace warpscope::nvidia
