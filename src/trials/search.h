#pragma once

#include <functional>

#include "model/trials.h"
#include "recipes/source_edits.h"
#include "trials/statistics.h"

// Which version of a program to run next, and what its runs show. It starts no process itself.
namespace warpscope::trials {

// One run of one version.
struct Run {
  std::optional<RunTiming> timing;
  std::string failure;         // Why it has no timing.
  bool was_cut_short = false;  // By the budget or the user, so the failure is not the version's.
  std::string unit;
  double startup_ns = 0;
  std::uint64_t memory_bytes = 0;
  std::vector<double> values;
  bool is_finite = true;
};

struct SearchSetup {
  std::vector<const Recipe*> recipes;  // In the order to try them.
  ProgramFacts facts;
  double drift_limit = 0;
  std::function<Run(const Combination&)> run;
  std::function<void(const Trial&)> on_judged;
};

// Tries each recipe on top of those that have won so far. `first_plain` must have a timing.
Trials search(const SearchSetup& setup, const Run& first_plain);

// Runs two commands by turns. `first_old` must have a timing.
Trials compare_commands(const std::function<Run(bool is_new)>& run, const Run& first_old);

}  // namespace warpscope::trials
