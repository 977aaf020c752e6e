#pragma once

#include "analysis/compare/matching.h"
#include "api/captures.h"  // Swap
#include "api/sweep.h"
#include "api/trials.h"
#include "cli/arguments.h"
#include "render/print.h"

namespace warpscope::cli {

enum class Question : std::uint8_t { kSets, kSections, kRules, kMetrics, kChips, kMetricDetails };

// The names as typed, with their % macros. An empty one is not wanted.
struct OutputNames {
  std::string report;
  std::string capture;
  std::string html;
  std::string trace;
  std::string folded;
  std::string log = "stdout";
  bool overwrite = false;
  std::vector<std::filesystem::path> inputs;  // No output may be one of these.
};

// What the command line asks for. Nothing else reads an option by its name.
struct Command {
  Verb verb = kProfile;
  bool wants_help = false;
  bool wants_version = false;
  std::string generate;
  std::vector<std::string> warnings;  // About the options themselves.
  std::vector<Question> questions;
  std::string chip;

  api::RunOptions run;  // Its filters apply to reports too.
  std::string import;
  std::optional<std::int64_t> pid;   // Of a process to attach to.
  std::vector<std::string> reports;  // For diff and merge, or the capture for rerun.
  bool asks_for_clock_control = false;
  bool is_probe = false;

  api::ShowOptions show;
  view::PageRequest page;
  render::Format format = render::Format::kText;
  OutputNames outputs;
  bool is_quiet = false;

  api::Swap swap;
  std::vector<api::SweepAxis> sweep;
  std::optional<Tolerance> tolerance;
  bool watches = false;

  api::TryOptions trials;

  std::vector<Pairing> pairs;
  std::optional<double> fail_above;  // 0.05 is 5%.

  // Whether it asks for a page, as against leaving the choice to us.
  [[nodiscard]] bool asks_for_page() const {
    return page.page || page.statistics_per_kernel || page.is_brief || format != render::Format::kText;
  }
};

// Throws UsageError.
Command command_of(const Arguments& arguments);

}  // namespace warpscope::cli
