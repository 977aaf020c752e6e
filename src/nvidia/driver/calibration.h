#pragma once

#include <functional>

#include "model/launch.h"

namespace warpscope::nvidia {

struct Ceiling {
  std::string name;  // As rooflines name it.
  std::string unit;
  double measured = 0;
  std::optional<double> theoretical;
};

struct Calibration {
  DeviceInfo gpu;
  std::vector<Ceiling> ceilings;
};

// Both run our own kernels on one GPU, in its primary context, which stays current.
Calibration calibrate(std::uint32_t ordinal);
void run_tiny_kernel(std::uint32_t ordinal);

}  // namespace warpscope::nvidia
