#pragma once

#include <functional>

#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

struct Ceiling {
  std::string name;  // As rooflines name it.
  std::string unit;
  double measured = 0;
  std::optional<double> theoretical;
};

// Runs our own kernels on one GPU, in its primary context, which stays current.
class Calibration {
 public:
  explicit Calibration(std::uint32_t ordinal);

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] std::vector<Ceiling> measure() const;
  void run_tiny_kernel() const;

 private:
  [[nodiscard]] double best_seconds(const std::function<void()>& work) const;
  void launch(const char* kernel, void* data, int rounds) const;
  [[nodiscard]] unsigned blocks() const;

  DeviceInfo device_;
  Stream stream_;
  LoadedModule module_;
};

}  // namespace warpscope::nvidia
