#include "view/pages.h"

#include <fmt/format.h>

#include "analysis/totals/call_tree.h"
#include "analysis/totals/stand_ins.h"
#include "view/commands.h"

namespace warpscope::view {
namespace {

std::string dotted(std::uint32_t version, std::uint32_t major, std::uint32_t minor) {
  return fmt::format("{}.{}", version / major, version % major / minor);
}

}  // namespace

Content content_of(const Profile& profile, const PageRequest& request) {
  if (request.statistics_per_kernel) return Content::kStatistics;
  if (request.page == Page::kSession) return Content::kSession;
  if (!request.page && groups_by_caller(request.group_by) &&
      (request.group_by != GroupBy::kNvtx || profile.settings.mode != Mode::kSurvey))
    return Content::kCallTree;
  if (!request.page && profile.trials && !request.asks_for_groups) return Content::kTrials;
  if (!request.page && !profile.steps.empty()) return request.asks_for_groups ? Content::kSummary : Content::kStep;
  if (!request.page && profile.settings.mode == Mode::kSurvey) return Content::kSurvey;
  if (!request.page && profile.settings.mode == Mode::kSample) return Content::kSamples;
  return Content::kLaunches;
}

LaunchList list_launches(const Analyzer& analyzer, const std::vector<Group>& groups, const PageRequest& request,
                         bool on_terminal) {
  constexpr std::size_t kFewLaunches = 5;
  constexpr std::size_t kKernelsOnTerminal = 3;
  constexpr std::size_t kRowsOnOneScreen = 12;
  const Profile& profile = analyzer.profile();
  const bool is_long = profile.launches.size() > kFewLaunches;
  const bool gives_advice = request.page.value_or(Page::kDetails) == Page::kDetails && analyzer.runs_rules();

  LaunchList list;
  list.has_summary = gives_advice && (is_long || profile.settings.unlisted_ns > 0);
  std::size_t blocks = groups.size();
  if (is_measured_by_kind(profile)) {
    list.is_abridged = list.has_summary && groups.size() > kFewLaunches && !request.page && !request.lists_all;
    if (list.is_abridged) {
      blocks = 0;
      list.summary_rows = kRowsOnOneScreen;
    }
  } else if (list.has_summary && is_long && on_terminal && !request.page) {
    list.is_abridged = true;
    blocks = std::min(kKernelsOnTerminal, blocks);
  } else {
    for (const Launch& launch : profile.launches) list.launches.push_back(&launch);
    return list;
  }
  for (const Group& group : std::span(groups).first(blocks)) list.launches.push_back(group.typical);
  return list;
}

std::vector<SurveyColumn> survey_columns() {
  using enum Metric;
  return {{names_of(kDramReadBytes).front(), "Read", kDramReadBytes},
          {names_of(kDramWriteBytes).front(), "Written", kDramWriteBytes},
          {"DRAM", "DRAM", kDramThroughput},
          {"Tensor", "Tensor", kTensorActivity}};
}

std::vector<std::string> statistics_cells(const RowStatistics& row, const Style& style) {
  if (row.count == 0) return {row.label, row.unit, "n/a", "n/a", "n/a"};
  const auto cell = [&](double value) { return show(value, row.unit, style, row.most); };
  return {row.label, cell(0).unit, cell(row.least).value, cell(row.most).value,
          cell(row.sum / static_cast<double>(row.count)).value};
}

std::vector<std::array<std::string, 3>> session_rows(const Profile& profile) {
  const Settings& settings = profile.settings;
  std::vector<std::array<std::string, 3>> rows = {
      {"Session", "Written by", "warpscope " + settings.tool_version},
      {"Session", "Command",
       shell_line(settings.command_of_format_1.empty() ? settings.command : settings.command_of_format_1)},
      {"Session", "Mode", std::string(name_of(settings.mode))},
      {"Session", "Cache control", settings.evict_cache ? "all" : "none"},
      {"Session", "Sections", fmt::format("{}", fmt::join(settings.sections, ", "))},
      {"Session", "Metrics", fmt::format("{}", fmt::join(settings.typed_metrics, ", "))},
      {"Session", "Launches", std::to_string(profile.launches.size())}};
  for (const auto& [what, count] : profile.lost) rows.push_back({"Session", "Lost " + what, std::to_string(count)});
  for (const ProcessInfo& process : profile.processes) {
    const std::string heading = fmt::format("Process {}", process.pid);
    rows.push_back({heading, "Executable", process.executable});
    rows.push_back({heading, "Host", process.host});
    if (process.rank) rows.push_back({heading, "Rank", std::to_string(*process.rank)});
    rows.push_back({heading, "Driver API", dotted(process.driver_version, 1000, 10)});
    rows.push_back({heading, "CUPTI", dotted(process.cupti_version, 10000, 100)});
  }
  for (const Gpu& gpu : profile.gpus) {
    const std::string heading =
        fmt::format("Device {} of process {}", gpu.info.ordinal, profile.processes[gpu.process].pid);
    rows.push_back({heading, "display_name", gpu.info.name});
    rows.push_back({heading, "chip", gpu.info.chip});
    for (const auto& [name, value] : gpu.info.attributes) rows.push_back({heading, name, std::to_string(value)});
  }
  return rows;
}

std::vector<std::string> losses_of(const Profile& profile) {
  std::vector<std::string> lines;
  for (const auto& [what, count] : profile.lost) {
    // Format 1 counts these whether or not a launch lacks any. One that does has a reason of its own.
    if (what != "counter samples") lines.push_back(fmt::format("Lost: {} {}", count, what));
  }
  return lines;
}

std::vector<std::string> remarks_on(const Profile& profile, const Launch& launch) {
  std::vector<std::string> remarks;
  if (launch.has(Remarks::kIncludesChildren)) {
    remarks.emplace_back(profile.settings.mode == Mode::kSurvey
                             ? "It launches child kernels from the GPU, which CUPTI neither lists nor times."
                             : "It launches child kernels from the GPU. Its counters include their work. Its shape and "
                               "its time in the program do not.");
  }
  if (is_autotuning(profile.site_of(launch).frames)) remarks.emplace_back("It is a candidate that an autotuner tried.");
  if (launch.has(Remarks::kMeasuredAsAnother))
    remarks.emplace_back("Its counters are those of one launch of its kind.");
  if (launch.stand_in) remarks.push_back(fmt::format("Launch {} has the counters of its kind.", *launch.stand_in));
  if (launch.has(Remarks::kHidesKernels))
    remarks.emplace_back(
        "This row stands for the kernels in the graph's conditional nodes, which CUPTI neither lists nor times.");
  if (launch.has(Remarks::kColdCache) && !launch.not_measured)
    remarks.emplace_back(
        "It was measured from a cold cache, because the work before it could not be replayed with it.");
  if (launch.precision == Precision::kRough)
    remarks.emplace_back("Its counters are largely those of the work around it, so no finding rests on them.");
  if (launch.precision != Precision::kEstimate) return remarks;
  const bool uses_own_runs = profile.settings.mode == Mode::kStep || profile.settings.mode == Mode::kApplication;
  remarks.emplace_back(uses_own_runs ? "Its counters are estimates, because a collective is measured until the "
                                       "program's next launch or synchronisation."
                                     : "Its counters are estimates, because it is short or overlaps other work.");
  return remarks;
}

}  // namespace warpscope::view
