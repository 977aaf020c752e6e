#include "nvidia/machine.h"

#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

void start_cuda() { check(driver().cuInit(0), "find a GPU (check nvidia-smi and CUDA_VISIBLE_DEVICES)"); }

}  // namespace

std::uint32_t driver_version() {
  int version = 0;
  driver().cuDriverGetVersion(&version);
  return static_cast<std::uint32_t>(version);
}

std::filesystem::path driver_folder() { return absolute(driver_path()).parent_path(); }

CuptiInstallation cupti_installation() {
  return {cupti().version, describe_cupti_version(cupti().version), cupti().path};
}

void prefer_cupti(const std::filesystem::path& path) { preferred_cupti() = path; }

std::vector<DeviceInfo> list_gpus() {
  start_cuda();
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "count the GPUs");
  std::vector<DeviceInfo> gpus;
  gpus.reserve(count);
  for (CUdevice device = 0; device < count; ++device) gpus.push_back(describe_device(device));
  return gpus;
}

std::string chip_of_first_gpu() {
  start_cuda();
  return chip_of(0);
}

CudaState cuda_state() {
  int count = 0;
  if (driver().cuDeviceGetCount(&count) != CUDA_SUCCESS) return CudaState::kUntouched;
  CUcontext current = nullptr;
  check(driver().cuCtxGetCurrent(&current), "find this thread's context");
  bool is_in_use = current != nullptr;
  for (CUdevice device = 0; device < count; ++device) {
    unsigned flags = 0;
    int is_active = 0;
    check(driver().cuDevicePrimaryCtxGetState(device, &flags, &is_active), "ask about a GPU's context");
    is_in_use = is_in_use || is_active != 0;
  }
  return is_in_use ? CudaState::kInUse : CudaState::kStarted;
}

}  // namespace warpscope::nvidia
