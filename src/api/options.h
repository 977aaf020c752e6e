#pragma once

#include "api/installation.h"
#include "run/caller.h"

// The API: all that the command can do, for any C++ caller. A function throws UsageError for options that cannot work,
// and Error for anything else. Messages name an option by its flag. docs/options.md says what each one means.
namespace warpscope::api {

using run::Observer;
using run::Progress;
using run::Schedule;

class Attachment;

struct SectionChoice {
  std::vector<std::string> sets;
  std::vector<std::string> sections;
  std::vector<std::string> metrics;
  std::vector<std::string> folders;  // Of the user's own sections, which they only make available.

  // If so, a run collects its mode's default, and a report shows all that it holds.
  [[nodiscard]] bool names_nothing() const { return sets.empty() && sections.empty() && metrics.empty(); }
};

struct RunOptions {
  std::vector<std::string> command;
  Mode mode = Mode::kKernel;
  SectionChoice collect;
  bool default_includes_source = false;  // Adds the source counters to the default sections.
  LaunchFilters filters;
  Schedule schedule;

  // A run that chooses no launches, and names no metrics, measures one launch of each kind unless this is set.
  bool measures_all_launches = false;
  // Reports only this many kernels, those with the most time. With a ranking, no others are measured.
  std::optional<std::uint64_t> top;
  std::optional<Profile> ranking;

  // Makes a survey a live view: it has no counters, keeps only the latest launches, and gives them to the observer.
  bool is_live = false;

  bool evict_cache = true;
  bool profile_from_start = true;
  std::optional<std::uint32_t> period_exponent;
  bool application_only = false;
  std::vector<std::string> process_names;

  // Processes that differ in one of these environment variables get separate profiles.
  std::vector<std::string> split_by_variables;
  bool wants_operator_shapes = false;            // Also in a survey, whose host they slow down.
  std::uint64_t most_captured_bytes = 4 * kGiB;  // Of memory that the launch of a capture reaches.
  std::optional<run::Caller> caller;             // In place of a command.
  Attachment* attachment = nullptr;              // In place of a command too. The caller owns it.
  bool keeps_source_text = false;
  bool program_output_to_errors = false;
  Installation installation;
};

struct ShowOptions {
  SectionChoice show;
  std::vector<std::string> rules;  // Empty for all.
  bool with_breakdowns = false;

  bool names_missing_metrics = true;  // A run has said so already of the metrics that its GPU lacks.
};

}  // namespace warpscope::api
