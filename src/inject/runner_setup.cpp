#include "inject/runner_setup.h"

#include <dlfcn.h>
#include <unistd.h>

#include "base/process.h"
#include "nvidia/machine.h"

namespace warpscope::inject {

std::filesystem::path installed_runner() {
  Dl_info where{};
  if (dladdr(reinterpret_cast<void*>(&installed_runner), &where) == 0) throw Error("cannot find the collector's file");
  return std::filesystem::absolute(where.dli_fname).parent_path() / "warpscope-runner";
}

RunnerSetup runner_setup(const std::filesystem::path& program) {
  const std::string libraries = environment("LD_LIBRARY_PATH");
  return {program, environment_with({{"CUDA_INJECTION64_PATH", std::nullopt},
                                     {"NVTX_INJECTION64_PATH", std::nullopt},
                                     {"LD_PRELOAD", std::nullopt},
                                     {"WARPSCOPE_CUPTI", absolute(nvidia::cupti_installation().path).string()},
                                     {"LD_LIBRARY_PATH",
                                      nvidia::driver_folder().string() + (libraries.empty() ? "" : ":" + libraries)}})};
}

}  // namespace warpscope::inject
