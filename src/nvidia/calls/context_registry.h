#pragma once

#include "engine/core/process_state.h"
#include "nvidia/driver/cuda_device.h"

namespace warpscope::nvidia {

// The program's contexts, each as a device. Needs the gate's lock.
class ContextRegistry {
 public:
  ContextRegistry(ProcessState& process, std::function<void(const DeviceInfo&)> gpu_seen)
      : process_(process), gpu_seen_(std::move(gpu_seen)) {}

  // Made at first use. Throws Error for a bad context.
  CudaDevice& device_of(CUcontext context);
  [[nodiscard]] std::vector<DeviceInfo> gpus() const;

  // A GPU's primary context lives until its last user releases it.
  void primary_retained(CUdevice gpu, CUcontext context);
  void before_primary_release(Gate::Lock& lock, CUdevice gpu);
  void before_primary_reset(Gate::Lock& lock, CUdevice gpu);

  // Measures what is pending in the chosen contexts, which are about to be destroyed, and gives back all that we hold
  // in them.
  void leave(Gate::Lock& lock, const std::function<bool(const CudaDevice&)>& is_chosen);
  // Destroys every driver object of ours. The contexts live on.
  void release_all() noexcept;
  // CUPTI says that the context's destruction has begun.
  void destroyed(CUcontext context);

 private:
  struct Primary {
    CUcontext context = nullptr;
    int users = 0;
  };

  void release(CudaDevice& device);

  ProcessState& process_;
  std::function<void(const DeviceInfo&)> gpu_seen_;
  // Shared, so that a device outlives a wait during which another thread destroys its context.
  std::map<CUcontext, std::shared_ptr<CudaDevice>> devices_;
  std::map<CUdevice, DeviceInfo> gpus_;
  std::map<CUdevice, Primary> primaries_;
};

}  // namespace warpscope::nvidia
