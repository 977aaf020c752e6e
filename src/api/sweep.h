#pragma once

#include "analysis/compare/sweep_row.h"
#include "api/captures.h"

// Trying many variants of a captured launch.

namespace warpscope::api {

// One value of --sweep: settings that vary together, and the values that they take in each variant.
struct SweepAxis {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> values;

  // It stands for the variants that the captured kernel's findings suggest.
  [[nodiscard]] bool is_automatic() const { return names.empty(); }
};

// "TILE=16,32", "TILE:block=16:16x16,32:32x32", or "auto". Throws UsageError.
SweepAxis parse_sweep_axis(const std::string& text);

// Throws UsageError if the axes cannot be applied to the swap, before anything has run.
void check_sweep(const Swap& swap, const std::vector<SweepAxis>& axes);

struct SweepResult {
  std::vector<SweepRow> rows;       // Those whose outputs match come first, and the fastest first among them.
  std::optional<RerunResult> best;  // Of the first row, if its outputs match.
};

// Tries each combination of the axes on top of the swap. A variant that fails costs only its own row. `should_stop` is
// asked before each.
SweepResult sweep(Rerun& rerun, const Profile& captured, const Swap& swap, const std::vector<SweepAxis>& axes,
                  Observer& observer, const std::function<bool()>& should_stop);

}  // namespace warpscope::api
