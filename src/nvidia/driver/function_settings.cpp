#include "nvidia/driver/function_settings.h"

namespace warpscope::nvidia {
namespace {
constexpr CUfunction_attribute kSettings[] = {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                              CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                              CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
                                              CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE};

}  // namespace
std::vector<int> read_settings(CUfunction function) {
  std::vector<int> settings;
  for (const CUfunction_attribute setting : kSettings) {
    check(driver().cuFuncGetAttribute(&settings.emplace_back(), setting, function), "read a kernel's settings");
  }
  return settings;
}

// The driver refuses to set what was fixed at compile time, even to the same value.
void apply_settings(CUfunction function, const std::vector<int>& settings) {
  const std::vector<int> current = read_settings(function);
  for (std::size_t index = 0; index < current.size(); ++index) {
    if (settings.at(index) == current[index]) continue;
    check(driver().cuFuncSetAttribute(function, kSettings[index], settings[index]), "set up a kernel's copy");
  }
}

}  // namespace warpscope::nvidia
