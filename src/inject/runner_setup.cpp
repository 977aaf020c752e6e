#include "inject/runner_setup.h"

#include <dlfcn.h>
#include <unistd.h>

#include "nvidia/machine.h"

namespace warpscope::inject {

std::filesystem::path installed_runner() {
  Dl_info where{};
  if (dladdr(reinterpret_cast<void*>(&installed_runner), &where) == 0) throw Error("cannot find the collector's file");
  return std::filesystem::absolute(where.dli_fname).parent_path() / "warpscope-runner";
}

RunnerSetup runner_setup(const std::filesystem::path& program) {
  return warpscope::runner_setup(program, nvidia::cupti_installation().path, nvidia::driver_folder());
}

}  // namespace warpscope::inject
