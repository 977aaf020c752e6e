#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "api/installation.h"

namespace warpscope::api {

struct Check {
  enum class Result : std::uint8_t { kPassed, kWarning, kFailed, kSkipped };

  std::string name;
  Result result = Result::kPassed;
  std::string text;  // What was found, or how to fix it.
};

// Checks that this machine can profile on a GPU, and reports each check as soon as it is made.
void check_machine(const Installation& installation, std::uint32_t device,
                   const std::function<void(const Check&)>& report);

// The program that the checks profile is `warpscope doctor --probe`, which calls this.
void run_probe_kernel(std::uint32_t device);

}  // namespace warpscope::api
