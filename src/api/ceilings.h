#pragma once

#include <filesystem>

#include "model/calibration.h"

// A ceiling is the highest rate that a GPU has been measured to reach. They are kept in the user's data folder.
namespace warpscope::api {

struct SavedCalibration {
  Calibration calibration;
  std::filesystem::path file;
};

// Measures a GPU's ceilings in this process, and saves them for later runs.
SavedCalibration calibrate(std::uint32_t device);

// Empty if the GPU has not been calibrated.
std::map<std::string, double> saved_ceilings(const DeviceInfo& device);
std::filesystem::path save_ceilings(const DeviceInfo& device, const std::map<std::string, double>& ceilings);

}  // namespace warpscope::api
