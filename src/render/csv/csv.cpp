#include "render/csv/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "view/findings.h"
#include "view/source_rows.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

using Cells = std::vector<std::string>;

// A spreadsheet would run text that starts like a formula. A negative number is left as it is.
std::string quoted(const std::string& cell) {
  std::string text = boost::replace_all_copy(printable(cell), "\"", "\"\"");
  const std::size_t first = text.find_first_not_of(' ');
  double number = 0;
  if (first != std::string::npos && text.find_first_of("=+-@") == first &&
      std::from_chars(text.data(), text.data() + text.size(), number).ptr != text.data() + text.size()) {
    text.insert(0, "'");
  }
  return '"' + text + '"';
}

void write_row(std::ostream& out, std::initializer_list<const Cells> parts) {
  std::string line;
  for (const Cells& cells : parts) {
    for (const std::string& cell : cells) line += (line.empty() ? "" : ",") + quoted(cell);
  }
  out << line << '\n';
}

Cells leading_heads() {
  return {"ID",     "Process ID", "Process Name", "Host Name", "Kernel Name", "Context",
          "Stream", "Block Size", "Grid Size",    "Device",    "CC"};
}

Cells leading_cells(const LaunchView& view, const Style& style) {
  const Launch& launch = view.launch;
  const ProcessInfo& process = view.profile.processes[launch.process];
  return {std::to_string(launch.id),
          std::to_string(process.pid),
          process_name(process),
          process.host,
          view.profile.names_of(launch).in(style.kernel_names),
          std::to_string(launch.site.context),
          std::to_string(launch.site.stream),
          view.is_kernel() ? describe(launch.shape.block) : "n/a",
          view.is_kernel() ? describe(launch.shape.grid) : "n/a",
          std::to_string(view.gpu.info.ordinal),
          compute_capability(view.gpu.info)};
}

void write_details(std::ostream& out, const Analyzer& analyzer, const Style& style) {
  const Cells rule_heads = analyzer.runs_rules() ? Cells{"Rule Name", "Rule Type", "Rule Description",
                                                         "Estimated Speedup Type", "Estimated Speedup"}
                                                 : Cells{};
  write_row(out, {leading_heads(), {"Section Name", "Metric Name", "Metric Unit", "Metric Value"}, rule_heads});
  for (const Launch& launch : analyzer.profile().launches) {
    const Analysis analysis = analyzer.analyse(launch);
    const Cells leading = leading_cells(analysis.view, style);
    for (const Table& table : analyzer.tables(analysis)) {
      for (const Row& row : table.rows) {
        const Shown shown = show(row, style);
        write_row(out, {leading, {table.title, row.label, shown.unit, shown.value}, Cells(rule_heads.size())});
      }
    }
    if (analyzer.runs_rules() && launch.not_measured) {
      write_row(out, {leading, {"Findings", "", "", "", "not-measured", "WRN", launch.not_measured.text, "", ""}});
    }
    for (const std::string& remark :
         analyzer.runs_rules() && launch.remarks != 0 ? remarks_on(analyzer.profile(), launch) : Cells{}) {
      write_row(out, {leading, {"Findings", "", "", "", "remark", "INF", remark, "", ""}});
    }
    for (const FindingText& finding : findings_of(analysis)) {
      const char* kind = finding.gain_is_local ? "local" : "global";
      write_row(out, {leading,
                      {"Findings", "", "", "", finding.rule, std::string(finding.tag),
                       boost::replace_first_copy(finding.message, "\n", " "), finding.gain ? kind : "",
                       finding.gain ? fmt::format("{:.0f}", 100 * rounded_gain(*finding.gain)) : ""}});
    }
  }
}

void write_raw(std::ostream& out, const Analyzer& analyzer, const Style& style) {
  const Cells& metrics = analyzer.raw_metrics();
  std::vector<double> largest(metrics.size());
  Cells units(metrics.size());
  for (const Launch& launch : analyzer.profile().launches) {
    const LaunchView view(analyzer.profile(), launch);
    for (std::size_t column = 0; column < metrics.size(); ++column) {
      largest[column] = std::max(largest[column], std::abs(view[metrics[column]].value_or(0)));
      units[column] = show({}, view.unit(metrics[column]), style, largest[column]).unit;
    }
  }
  write_row(out, {leading_heads(), metrics});
  write_row(out, {Cells(leading_heads().size()), units});
  for (const Launch& launch : analyzer.profile().launches) {
    const LaunchView view(analyzer.profile(), launch);
    Cells values;
    for (std::size_t column = 0; column < metrics.size(); ++column) {
      values.push_back(show(row_of(view, metrics[column]), style, largest[column]).value);
    }
    write_row(out, {leading_cells(view, style), values});
  }
}

void write_source(std::ostream& out, const Analyzer& analyzer, Page page, Style style) {
  if (page == Page::kHotspots) style.sass_source = false;
  write_row(out, {leading_heads(), {"File", "Line", "Address", "Source"}, heat_heads(), {"Stalls"}});
  for (const Launch& launch : analyzer.profile().launches) {
    const Analysis analysis = analyzer.analyse(launch);
    if (!analysis.source) continue;
    const Cells leading = leading_cells(analysis.view, style);
    std::vector<SourceRow> rows = source_rows(analyzer.profile(), *analysis.source, style);
    if (page == Page::kHotspots) {
      std::erase_if(
          rows, [](const SourceRow& row) { return row.heat == nullptr || row.heat->samples + row.heat->blamed == 0; });
      std::ranges::stable_sort(rows, std::greater{}, [](const SourceRow& row) { return row.heat->samples; });
    }
    for (const SourceRow& row : rows) {
      std::string stalls;
      for (const auto& [reason, count] : row.heat != nullptr ? row.heat->stalls : Stalls{}) {
        stalls += fmt::format("{}{}={}", stalls.empty() ? "" : " ", reason, count);
      }
      write_row(out,
                {leading,
                 {row.line ? row.line->file : "", row.line ? std::to_string(row.line->line) : "",
                  row.instruction != nullptr ? fmt::format("0x{:04x}", row.instruction->code.offset) : "", row.text},
                 heat_cells(*analysis.source, row.heat),
                 {stalls}});
    }
  }
}

}  // namespace

void write_csv(std::ostream& out, const Analyzer& analyzer, Page page, const Style& style) {
  if (page == Page::kDetails) {
    write_details(out, analyzer, style);
  } else if (page == Page::kRaw) {
    write_raw(out, analyzer, style);
  } else if (page == Page::kSession) {
    write_row(out, {{"Group", "Name", "Value"}});
    for (const auto& row : session_rows(analyzer.profile())) write_row(out, {Cells(row.begin(), row.end())});
  } else {
    write_source(out, analyzer, page, style);
  }
}

void write_statistics_csv(std::ostream& out, const Analyzer& analyzer, const Style& style) {
  write_row(out, {{"Process ID", "Process Name", "Host Name", "Kernel Name", "Block Size", "Grid Size", "Device", "CC",
                   "Invocations", "Section Name", "Metric Name", "Metric Unit", "Minimum", "Maximum", "Average"}});
  std::vector<Group> groups = group_launches(analyzer.profile(), GroupBy::kProcessKernelAndShape);
  std::ranges::sort(groups, {}, [](const Group& group) { return group.launches.front()->id; });
  for (const Group& group : groups) {
    Cells leading = leading_cells(LaunchView(analyzer.profile(), *group.typical), style);
    leading.erase(leading.begin() + 5, leading.begin() + 7);  // Context and stream.
    leading.erase(leading.begin());
    for (const RowStatistics& row : statistics_of(analyzer, group)) {
      write_row(out, {leading, {std::to_string(group.count), row.title}, statistics_cells(row, style)});
    }
  }
}

void write_groups_csv(std::ostream& out, const Profile& profile, const std::vector<Group>& groups) {
  if (profile.settings.mode == Mode::kSample) {
    write_row(out, {{"Name", "Share", "Samples"}});
    for (const Group& group : groups)
      write_row(out, {{group.name, fmt::format("{:.2f}", 100 * group.share), std::to_string(group.samples)}});
    return;
  }
  Cells heads = {"Name", "Share", "Time (ns)", "Count"};
  for (const SurveyColumn& column : survey_columns()) heads.push_back(names_of(column.metric).front());
  write_row(out, {heads, {"Estimated", "Grid Size", "Block Size"}});
  for (const Group& group : groups) {
    Cells cells = {group.name, fmt::format("{:.2f}", 100 * group.share), std::to_string(group.total_ns),
                   std::to_string(group.count)};
    bool estimated = false;
    for (const SurveyColumn& column : survey_columns()) {
      const std::optional<Total> total = total_of(profile, group, column.metric);
      cells.push_back(total ? fmt::format("{:.{}f}", total->value, column.counts_bytes() ? 0 : 2) : "n/a");
      estimated |= total && total->estimated;
    }
    write_row(
        out,
        {cells, {estimated ? "yes" : "no", describe(group.typical->shape.grid), describe(group.typical->shape.block)}});
  }
}

}  // namespace warpscope::render
