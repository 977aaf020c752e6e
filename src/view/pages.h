#pragma once

#include "analysis/totals/groups.h"
#include "view/values.h"

// Which page a profile gets, and what the pages about a whole run say.
namespace warpscope::view {

enum class Page : std::uint8_t { kDetails, kRaw, kSource, kHotspots, kSession };

struct PageRequest {
  std::optional<Page> page;  // None leaves the choice to us.
  bool statistics_per_kernel = false;
  GroupBy group_by = GroupBy::kKind;
  Style style;
  bool is_brief = false;
  bool asks_for_groups = false;  // --group-by was given.
  bool lists_all = false;        // A summary has all its rows, however many screens they take.
};

enum class Content : std::uint8_t {
  kLaunches,
  kStatistics,
  kSurvey,
  kSamples,
  kSession,
  kStep,
  kCallTree,
  kSummary,
  kTrials
};

Content content_of(const Profile& profile, const PageRequest& request);

// Which launches get their details, and whether a summary of all kernels follows them.
struct LaunchList {
  std::vector<const Launch*> launches;
  bool has_summary = false;
  bool is_abridged = false;
  std::size_t summary_rows = SIZE_MAX;
};

// A run that measured one launch of each kind lists those. Unless a page was asked for, a long list of kinds is left to
// the summary, and on a terminal a long list of launches is cut down to the top kernels.
LaunchList list_launches(const Analyzer& analyzer, const std::vector<Group>& groups, const PageRequest& request,
                         bool on_terminal);

struct SurveyColumn {
  std::string head;
  std::string short_head;
  Metric metric;

  [[nodiscard]] bool counts_bytes() const { return is_additive(names_of(metric).front()); }
};

std::vector<SurveyColumn> survey_columns();

// The label, unit, minimum, maximum and average.
std::vector<std::string> statistics_cells(const RowStatistics& row, const Style& style);

// The session page: a heading, a name and a value in each row.
std::vector<std::array<std::string, 3>> session_rows(const Profile& profile);

// What was lost while collecting, a line for each kind.
std::vector<std::string> losses_of(const Profile& profile);

// What a reader must know to take a launch's figures rightly, a sentence each.
std::vector<std::string> remarks_on(const Profile& profile, const Launch& launch);

constexpr const char* kWhyNoIdleTime =
    "the trace lacks some of the GPU's work, such as child kernels or those in a graph's conditional nodes";

}  // namespace warpscope::view
