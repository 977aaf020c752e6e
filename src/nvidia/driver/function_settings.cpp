#include "nvidia/driver/function_settings.h"

#include "model/names.h"

namespace warpscope::nvidia {
namespace {
// CU_FUNC_ATTRIBUTE_SHARED_MEMORY_MODE, which overrides the dynamic size. Only drivers after CUDA 13.2 have it.
constexpr auto kSharedMemoryModeSetting = static_cast<CUfunction_attribute>(17);

// Capture files hold the values in this order, so new ones go at the end.
constexpr CUfunction_attribute kSettings[] = {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                              CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                              CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
                                              CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                              kSharedMemoryModeSetting};

std::vector<KernelFunction::Parameter> parameters_of(CUfunction function, const std::string& name) {
  std::vector<KernelFunction::Parameter> parameters;
  for (;;) {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    const CUresult result = driver().cuFuncGetParamInfo(function, parameters.size(), &offset, &bytes);
    if (result == CUDA_ERROR_INVALID_VALUE) break;  // Past the last one.
    check(result, "read a kernel's parameters");
    parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
  }
  const std::vector<bool> is_pointer = possible_pointers(name, parameters.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    parameters[index].may_be_pointer = is_pointer[index] && parameters[index].bytes == sizeof(Address);
  }
  return parameters;
}

}  // namespace

std::vector<int> read_settings(CUfunction function) {
  std::vector<int> settings;
  for (const CUfunction_attribute setting : kSettings) {
    int value = 0;
    const CUresult result = driver().cuFuncGetAttribute(&value, setting, function);
    if (setting == kSharedMemoryModeSetting && result == CUDA_ERROR_INVALID_VALUE) break;
    check(result, "read a kernel's settings");
    settings.push_back(value);
  }
  return settings;
}

// The driver refuses to set what was fixed at compile time, even to the same value.
void apply_settings(CUfunction function, const std::vector<int>& settings) {
  const std::vector<int> current = read_settings(function);
  for (std::size_t index = 0; index < std::min(current.size(), settings.size()); ++index) {
    if (settings.at(index) == current[index]) continue;
    check(driver().cuFuncSetAttribute(function, kSettings[index], settings[index]), "set up a kernel's copy");
  }
}

std::uint32_t attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  check(driver().cuFuncGetAttribute(&value, attribute, function), "describe a kernel");
  return static_cast<std::uint32_t>(value);
}

KernelFunction describe_function(CUfunction function, CUmodule module, const std::string& name) {
  KernelFunction kernel{name,
                        to_handle(function),
                        to_handle(module),
                        attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
                        attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                        attribute_of(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)};
  kernel.parameters = parameters_of(function, name);
  return kernel;
}

std::vector<int> settings_for_stand_in(std::vector<int> settings, std::uint32_t dynamic_shared_bytes) {
  // The later ones are fixed by a kernel's own code.
  constexpr std::size_t kOfTheLaunch = 3;
  settings.resize(kOfTheLaunch);
  settings.front() = static_cast<int>(dynamic_shared_bytes);
  return settings;
}

}  // namespace warpscope::nvidia
