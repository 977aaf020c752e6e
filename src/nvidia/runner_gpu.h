#pragma once

#include "engine/core/device.h"

namespace warpscope::nvidia {

// Thrown if the runner uses one of the program's addresses or handles itself. A new runner will lie elsewhere.
struct AddressTaken {};

// What only the runner does with a GPU. It takes the primary context, and keeps it until the process ends.
class RunnerGpu {
 public:
  // Throws Error unless this process sees the same GPU under the same number.
  explicit RunnerGpu(const DeviceInfo& gpu);

  [[nodiscard]] Device& device() const { return *device_; }

  // Puts memory at these addresses, which may overlap, while the result lives.
  [[nodiscard]] std::unique_ptr<Guard> map(const std::vector<std::pair<Span, Tier>>& wanted) const;

  // False for a low address that could not be had.
  [[nodiscard]] bool has_mapped(Address address) const;

  // An allocation of the collector's, by the handle from Device::share_with_runner. It is mapped while the result
  // lives.
  [[nodiscard]] std::shared_ptr<const void> open_shared(const Bytes& handle) const;

  // A module stays loaded.
  [[nodiscard]] Handle load_module(const Bytes& cubin) const;
  [[nodiscard]] Address variable(Handle module, const std::string& name) const;
  // `settings` are from Device::settings_of. If they are another kernel's, `own_shared_bytes` is this one's dynamic
  // shared memory.
  [[nodiscard]] KernelFunction function(Handle module, const std::string& name, const std::vector<int>& settings,
                                        std::optional<std::uint32_t> own_shared_bytes) const;

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace warpscope::nvidia
