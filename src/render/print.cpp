#include "render/print.h"

#include <fmt/format.h>

#include "render/csv/csv.h"
#include "render/json/json.h"
#include "render/text/brief.h"
#include "render/text/memory_page.h"
#include "render/text/plain_text.h"
#include "render/text/step_page.h"
#include "render/text/summaries.h"
#include "render/text/survey_page.h"
#include "render/text/text_pages.h"
#include "render/text/trials_page.h"

namespace warpscope::render {
namespace {

void print_text(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups,
                const view::PageRequest& request, bool on_terminal) {
  switch (view::content_of(analyzer.profile(), request)) {
    case view::Content::kStatistics:
      print_statistics(out, analyzer, request.style);
      return;
    case view::Content::kSurvey:
      print_survey(out, analyzer, groups, request.group_by, request.lists_all);
      if (request.group_by == GroupBy::kNvtx) print_call_tree(out, analyzer.profile(), request.group_by);
      return;
    case view::Content::kStep:
      print_step(out, analyzer);
      return;
    case view::Content::kTrials:
      print_trials(out, analyzer.profile().trials.value());
      return;
    case view::Content::kSummary:
      print_summary(out, analyzer, groups, request.group_by);
      return;
    case view::Content::kCallTree:
      print_call_tree(out, analyzer.profile(), request.group_by);
      return;
    case view::Content::kSamples:
      print_samples(out, analyzer, groups);
      return;
    case view::Content::kSession:
      print_session(out, analyzer.profile());
      return;
    case view::Content::kLaunches:
      break;
  }
  const view::LaunchList list = view::list_launches(analyzer, groups, request, on_terminal);
  print_launches(out, analyzer, list.launches, request.page.value_or(view::Page::kDetails), request.style);
  if (list.has_summary) print_summary(out, analyzer, groups, request.group_by, list.summary_rows);
  if (request.page.value_or(view::Page::kDetails) == view::Page::kDetails) print_candidates(out, analyzer);
  if (!list.is_abridged) return;
  if (list.launches.empty()) {
    print_first_findings(out, analyzer, groups);
    print_line(out, "For the details of each kind add --page details, for one kernel -k NAME, or write --html FILE.");
    return;
  }
  print_line(
      out,
      fmt::format(
          "Details are shown for the top {} of these. For all launches add --page details, for one kernel -k NAME, or "
          "write --html FILE.",
          list.launches.size()));
}

void print_csv(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups,
               const view::PageRequest& request) {
  const view::Content content = view::content_of(analyzer.profile(), request);
  if (content == view::Content::kStatistics) {
    write_statistics_csv(out, analyzer, request.style);
  } else if (content == view::Content::kSurvey || content == view::Content::kCallTree ||
             content == view::Content::kSamples || content == view::Content::kSummary) {
    write_groups_csv(out, analyzer.profile(), groups);
  } else {
    write_csv(out, analyzer, request.page.value_or(view::Page::kDetails), request.style);
  }
}

}  // namespace

void print(std::ostream& out, const Analyzer& analyzer, const view::PageRequest& request, Format format,
           bool on_terminal) {
  const std::optional<MemoryAnswer> memory = explain_memory(analyzer.profile());
  if (memory && format == Format::kCsv)
    throw UsageError("--csv: a report of memory has no launches to list. Use --json");
  if (memory && format == Format::kText && !request.is_brief && request.page != view::Page::kSession) {
    print_memory(out, analyzer.profile(), *memory, request.lists_all);
    return;
  }
  if (request.is_brief) {
    print_brief(out, analyzer, request);
    return;
  }
  if (format == Format::kJson) {
    write_json(out, analyzer, request.group_by);
    return;
  }
  const std::vector<Group> groups = group_launches(analyzer.profile(), request.group_by);
  if (format == Format::kCsv) {
    print_csv(out, analyzer, groups, request);
  } else {
    print_text(out, analyzer, groups, request, on_terminal);
  }
}

}  // namespace warpscope::render
