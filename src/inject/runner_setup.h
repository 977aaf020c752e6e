#pragma once

#include "engine/copies/runner_process.h"

namespace warpscope::inject {

// Beside the collector.
std::filesystem::path installed_runner();

// Gives the runner the program's GPUs, driver and CUPTI, and no collector. Call it while CUDA starts, since that is
// when the driver reads the environment.
RunnerSetup runner_setup(const std::filesystem::path& program);

}  // namespace warpscope::inject
