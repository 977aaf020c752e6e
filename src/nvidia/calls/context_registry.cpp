#include "nvidia/calls/context_registry.h"

namespace warpscope::nvidia {

CudaDevice& ContextRegistry::device_of(CUcontext context) {
  if (const auto known = devices_.find(context); known != devices_.end()) return *known->second;

  const ContextScope scope(context);
  CUdevice gpu = 0;
  check(driver().cuCtxGetDevice(&gpu), "find a context's GPU");
  if (!gpus_.contains(gpu)) gpu_seen_(gpus_.emplace(gpu, describe_device(gpu)).first->second);

  CudaDevice& device = *devices_.emplace(context, std::make_shared<CudaDevice>(context, gpus_.at(gpu))).first->second;
  process_.idle.add(device);
  if (devices_.size() > 1) process_.idle.kernels_may_wait();
  return device;
}

std::vector<DeviceInfo> ContextRegistry::gpus() const {
  std::vector<DeviceInfo> all;
  all.reserve(gpus_.size());
  for (const auto& [gpu, info] : gpus_) all.push_back(info);
  return all;
}

void ContextRegistry::primary_retained(CUdevice gpu, CUcontext context) {
  Primary& primary = primaries_[gpu];
  primary.context = context;
  ++primary.users;
}

// The driver does not say how many users there are. One that we did not see makes a release look final too early,
// which costs time and changes nothing.
void ContextRegistry::before_primary_release(Gate::Lock& lock, CUdevice gpu) {
  int& users = primaries_[gpu].users;
  users = std::max(users - 1, 0);
  if (users == 0) before_primary_reset(lock, gpu);
}

void ContextRegistry::before_primary_reset(Gate::Lock& lock, CUdevice gpu) {
  CUcontext primary = primaries_[gpu].context;
  const bool is_known = devices_.contains(primary);
  leave(lock, [&](const CudaDevice& device) {
    return is_known ? device.handle() == primary : device.ordinal() == static_cast<std::uint32_t>(gpu);
  });
}

void ContextRegistry::leave(Gate::Lock& lock, const std::function<bool(const CudaDevice&)>& is_chosen) {
  const auto before_any_wait = devices_;
  for (const auto& [context, device] : before_any_wait) {
    const auto is_alive = [this, &context = context, &device = device] {
      return devices_.contains(context) && devices_.at(context) == device;
    };
    if (!is_alive() || !is_chosen(*device)) continue;
    process_.mode->before_context_ends(lock, *device);
    if (is_alive()) release(*device);
  }
}

void ContextRegistry::release(CudaDevice& device) {
  process_.forget(device);
  device.release_everything();
}

void ContextRegistry::release_all() noexcept {
  for (const auto& [context, device] : devices_) device->release_everything();
}

void ContextRegistry::destroyed(CUcontext context) {
  process_.memory.remove_context(to_handle(context));
  const auto node = devices_.extract(context);
  if (!node) return;
  process_.idle.remove(*node.mapped());
  process_.forget(*node.mapped());
}

}  // namespace warpscope::nvidia
