#pragma once

#include "analysis/compare/step_diff.h"
#include "model/outputs.h"

namespace warpscope {

// What one variant of a captured launch gave.
struct SweepRow {
  std::vector<std::pair<std::string, std::string>> settings;  // By name.
  std::string error;  // Why it did not run. The rest is set only if this is empty.
  OutputCheck outputs;
  TimeChange time;   // Against the captured kernel.
  std::string rule;  // Of the finding that suggested it, if one did.

  [[nodiscard]] bool is_right() const { return error.empty() && outputs.passes(); }
};

}  // namespace warpscope
