#pragma once

#include <functional>

#include "api/options.h"

// Measuring changes by running a program with them, in a sandbox.
namespace warpscope::api {

struct TryOptions {
  Duration budget = std::chrono::minutes(5);
  std::vector<std::string> changes;  // The names of those to try. Empty for all that may pay.
  double drift_limit = 0.05;
  bool allows_network = false;
  std::string against;  // A shell command. If there is one, the program is compared with it, and no change is tried.
};

// Returns the recording that `advise` made of the program, if it could make one, with the trials added. Once
// `should_stop` says yes, the run under way is ended and the results so far are returned.
// Throws Error if the program's own step cannot be timed.
Profile try_changes(const RunOptions& program, const TryOptions& options, Observer& observer,
                    const std::function<bool()>& should_stop);

}  // namespace warpscope::api
