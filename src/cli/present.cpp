#include "cli/present.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.h"
#include "cli/intake.h"
#include "cli/request.h"
#include "render/csv/csv.h"
#include "render/exports.h"
#include "render/json/json.h"
#include "render/text/summaries.h"
#include "report/report.h"
#include "select/selector.h"

namespace warpscope::cli {
namespace {

using render::Page;

constexpr std::size_t kFewLaunches = 5;
constexpr std::size_t kKernelsOnTerminal = 3;

Page page_of(const Arguments& arguments) {
  const std::map<std::string, Page> pages = {{"details", Page::kDetails},
                                             {"raw", Page::kRaw},
                                             {"source", Page::kSource},
                                             {"hotspots", Page::kHotspots},
                                             {"session", Page::kSession}};
  return pages.at(arguments.text("page", "details"));
}

render::Style style_of(const Arguments& arguments) {
  return {arguments.text("print-units") == "base", name_base_of(arguments.text("print-kernel-base", "demangled")),
          arguments.text("print-source") != "sass", arguments.text("print-source") != "cuda"};
}

void print_text(Console& console, const Analyzer& analyzer, const std::vector<Group>& groups,
                const Arguments& arguments) {
  const Profile& profile = analyzer.profile();
  std::ostream& out = console.results();
  const Page page = page_of(arguments);
  const bool summarises = page == Page::kDetails && analyzer.runs_rules() &&
                          (profile.launches.size() > kFewLaunches || profile.settings.unlisted_ns > 0);
  const bool abridges =
      summarises && console.results_on_terminal() && !arguments.has("page") && profile.launches.size() > kFewLaunches;
  std::vector<const Launch*> shown;
  if (abridges) {
    for (const Group& group : std::span(groups).first(std::min(kKernelsOnTerminal, groups.size())))
      shown.push_back(group.typical);
  } else {
    for (const Launch& launch : profile.launches) shown.push_back(&launch);
  }
  render::print_launches(out, analyzer, shown, page, style_of(arguments));
  if (summarises) render::print_summary(out, analyzer, groups);
  if (abridges) {
    out << fmt::format(
        "Details are shown for the top {} of these. For all launches add --page details, for one kernel -k NAME, or "
        "write --html FILE.\n",
        shown.size());
  }
}

void print(Console& console, const Analyzer& analyzer, const Arguments& arguments) {
  const Profile& profile = analyzer.profile();
  const Mode mode = profile.settings.mode;
  std::ostream& out = console.results();
  const bool by_nvtx = arguments.text("group-by") == "nvtx";
  const bool csv = arguments.flag("csv");
  const std::vector<Group> groups = group_launches(profile, by_nvtx ? GroupBy::kNvtx : GroupBy::kKernel);
  if (arguments.flag("json")) return render::write_json(out, analyzer, groups);
  if (arguments.text("print-summary") == "per-kernel") {
    return (csv ? render::write_statistics_csv : render::print_statistics)(out, analyzer, style_of(arguments));
  }
  if ((mode == Mode::kSurvey || mode == Mode::kSample) && !arguments.has("page")) {
    if (csv) return render::write_groups_csv(out, profile, groups);
    return mode == Mode::kSurvey ? render::print_survey(out, profile, groups, by_nvtx)
                                 : render::print_samples(out, analyzer, groups);
  }
  if (csv) return render::write_csv(out, analyzer, page_of(arguments), style_of(arguments));
  page_of(arguments) == Page::kSession ? render::print_session(out, profile)
                                       : print_text(console, analyzer, groups, arguments);
}

void warn_of_gaps(Console& console, const Analyzer& analyzer, const Arguments& arguments) {
  const Profile& profile = analyzer.profile();
  for (const auto& [what, count] : profile.lost) console.warning(fmt::format("Lost: {} {}", count, what));
  for (const Section& section : analyzer.selection().sections) {
    if (section.own_text.empty() && std::ranges::count(profile.settings.sections, section.identifier) == 0) {
      console.warning(fmt::format("The report was not collected with the section {}, so its values may be n/a",
                                  section.identifier));
    }
  }
  std::vector<std::string> names;
  for (const MetricInfo& metric : profile.metrics()) names.push_back(metric.name);
  for (const std::string& name : analyzer.raw_metrics()) {
    if (!arguments.has("import") || names.empty() || profile.find_metric(name) || is_computed_metric(name)) continue;
    console.warning(fmt::format("The report has no metric {}, so it is n/a. The nearest is {}", name,
                                nearest_names(name, names, 1)[0]));
  }
}

}  // namespace

Profile load_report(const std::string& name, const Arguments& arguments, Console& console) {
  const LaunchFilters filters = filters_of(arguments);
  Profile profile = report::read(report_to_read(name));
  for (const record::Notice& notice : profile.notices) console.warning("When it was collected: " + notice.text);

  std::vector<Selector> selectors(profile.processes.size(), Selector(filters));
  const std::size_t all = profile.launches.size();
  std::vector<Launch> kept;
  for (Launch& launch : profile.launches) {
    if (selectors[launch.process].select(profile.names_of(launch).mangled, launch.shape, launch.site))
      kept.push_back(std::move(launch));
  }
  profile.launches = std::move(kept);
  if (all > 0 && profile.launches.empty()) {
    std::vector<record::Tally> tallies;
    tallies.reserve(selectors.size());
    for (Selector& selector : selectors) tallies.push_back(selector.take_tally().value_or(record::Tally{}));
    console.warning(explain_empty_selection(tallies, filters));
  }
  return profile;
}

bool asks_for_page(const Arguments& arguments) {
  return arguments.has("page") || arguments.flag("csv") || arguments.flag("json") ||
         arguments.text("print-summary") == "per-kernel";
}

bool present(const Profile& profile, const Arguments& arguments, Console& console, OutputFiles& files, bool prints,
             const Variables& variables) {
  Selection selection = selection_of(arguments, profile.settings);
  if (profile.settings.mode == Mode::kSurvey && selection.metrics.empty()) {
    for (const MetricInfo& metric : profile.metrics()) selection.metrics.push_back(metric.name);
  }
  const Analyzer analyzer(profile, std::move(selection));
  warn_of_gaps(console, analyzer, arguments);
  bool written = files.write_text("html", variables, [&](std::ostream& out) { render::write_html(out, analyzer); });
  written &= files.write_text("trace", variables, [&](std::ostream& out) { render::write_trace(out, profile); });
  written &= files.write_text("folded", variables, [&](std::ostream& out) { render::write_folded(out, profile); });
  if (prints) print(console, analyzer, arguments);
  console.finish();
  return written;
}

}  // namespace warpscope::cli
