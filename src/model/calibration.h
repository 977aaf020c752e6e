#pragma once

#include "model/launch.h"

namespace warpscope {

// The highest rate of some kind that a GPU has been measured to reach.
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

}  // namespace warpscope
