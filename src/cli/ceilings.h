#pragma once

#include <filesystem>

#include "model/launch.h"

// What `calibrate` measured, kept for each GPU in the user's data folder.
namespace warpscope::cli {

// Empty if the GPU has not been calibrated.
std::map<std::string, double> saved_ceilings(const DeviceInfo& device);
std::filesystem::path save_ceilings(const DeviceInfo& device, const std::map<std::string, double>& ceilings);

}  // namespace warpscope::cli
