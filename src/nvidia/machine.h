#pragma once

#include <filesystem>

#include "model/launch.h"

// What the driver and CUPTI say of this machine, for code that does not see NVIDIA's headers. Each function loads the
// library that it asks, and throws Error with the remedy if it cannot.
namespace warpscope::nvidia {

// 13000 is CUDA 13.0.
std::uint32_t driver_version();

std::filesystem::path driver_folder();

struct CuptiInstallation {
  std::uint32_t version = 0;  // 130001 is 13.0.1.
  std::string version_text;
  std::filesystem::path path;
};

CuptiInstallation cupti_installation();
// Names the CUPTI to load unless the program has loaded one. Call it before CUPTI is first used.
void prefer_cupti(const std::filesystem::path& path);

// These two start CUDA in this process.
std::vector<DeviceInfo> list_gpus();
std::string chip_of_first_gpu();

enum class CudaState : std::uint8_t { kUntouched, kStarted, kInUse };

// How far this process has got with CUDA. It is in use if a GPU's primary context is active, or this thread has a
// context. Asking starts nothing.
CudaState cuda_state();

}  // namespace warpscope::nvidia
