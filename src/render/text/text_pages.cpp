#include "render/text/text_pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <sstream>
#include <thread>
#include <utility>

#include "render/text/charts.h"
#include "render/text/plain_text.h"
#include "render/text/source_pages.h"
#include "view/findings.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

void print_process(std::ostream& out, const ProcessInfo& process) {
  out << printable(fmt::format("[{}] {}@{}", process.pid, process_name(process), process.host)) << '\n';
}

void print_heading(std::ostream& out, const LaunchView& view, const Style& style) {
  const Launch& launch = view.launch;
  std::string line = view.profile.names_of(launch).in(style.kernel_names);
  if (view.is_kernel()) line += " " + describe(launch.shape);
  if (launch.site.origin != Origin::kSamples)
    line += fmt::format(", Context {}, Stream {}", launch.site.context, launch.site.stream);
  print_line(out, fmt::format("{}, Device {}, CC {}", line, view.gpu.info.ordinal, compute_capability(view.gpu.info)),
             2);
  const CallSite& site = view.profile.site_of(launch);
  if (const Frame* frame = site.users_frame()) {
    print_line(out,
               fmt::format("Called from: {}{}{}{}", describe(*frame), site.is_backward ? ", in its backward pass" : "",
                           site.operators.empty() ? "" : ", by ", site.operator_name()),
               4);
  }
  if (!site.configuration.empty()) print_line(out, "Configuration: " + describe(site.configuration), 4);
  const std::vector<std::string> ranges = nvtx_names(launch.site.nvtx);
  if (!ranges.empty()) print_line(out, fmt::format("NVTX: {}", fmt::join(ranges, " / ")), 4);
}

void print_rows(std::ostream& out, const std::vector<Row>& rows, const Style& style) {
  if (rows.empty()) return;
  TextTable table({"Metric Name", "Metric Unit", "Metric Value"}, "lrr");
  for (const Row& row : rows) {
    Shown shown = show(row, style);
    table.add({row.label, std::move(shown.unit), std::move(shown.value)});
  }
  table.print(out, 4);
}

void print_limiter(std::ostream& out, const LaunchView& view, const RowSpec& throughput) {
  constexpr std::size_t kPartsShown = 3;
  const Table breakdown = breakdown_of(view, throughput, kPartsShown);
  std::vector<std::string> parts;
  parts.reserve(breakdown.rows.size());
  for (const Row& row : breakdown.rows) {
    parts.push_back(fmt::format("{} {:.1f}%", row.label.substr(0, row.label.find('.')), row.value.value_or(0)));
  }
  if (parts.empty()) return;
  const std::optional<Unit> unit = unit_counted_by(breakdown.rows[0].label);
  print_wrapped(out,
                fmt::format("{}: {}{}", breakdown.title, unit ? fmt::format("led by {}; ", name_of(*unit)) : "",
                            fmt::join(parts, ", ")),
                4);
}

void print_section_body(std::ostream& out, const Analysis& analysis, const Section& section) {
  const LaunchView& view = analysis.view;
  for (const RowSpec& throughput : section.breakdowns) print_limiter(out, view, throughput);
  if (section.chart == Chart::kMemory) print_memory_chart(out, view);
  if (section.chart == Chart::kSeries) print_series(out, view.launch, section);
  if (section.chart == Chart::kHotspots) print_hotspots(out, analysis);
  if (section.rooflines.empty()) return;
  const std::vector<Roofline> rooflines = rooflines_of(view, section);
  for (const Roofline& roofline : rooflines) print_roofline_plot(out, roofline);
  const bool counted =
      std::ranges::any_of(section.rooflines, [&](const RooflineSpec& spec) { return view(spec.work).has_value(); });
  if (rooflines.empty()) out << (counted ? "    The kernel does none of this arithmetic.\n" : "    n/a\n");
}

void print_findings(std::ostream& out, const Analysis& analysis) {
  constexpr std::size_t kIndent = 10;
  for (const FindingText& finding : findings_of(analysis)) {
    const std::string tag = fmt::format("    {}", finding.tag);
    if (finding.gain) {
      out << fmt::format("{:{}}Est. {}Speedup: {:.0f}%\n", tag, kIndent, finding.gain_is_local ? "Local " : "",
                         100 * rounded_gain(*finding.gain));
    }
    print_wrapped(out, "[" + finding.rule + "] " + finding.message, kIndent, finding.gain ? "" : tag);
    out << '\n';
  }
}

void print_details(std::ostream& out, const Analyzer& analyzer, const Analysis& analysis, const Style& style) {
  const bool measured = !analysis.view.launch.not_measured;
  for (const Table& table : analyzer.tables(analysis)) {
    const bool has_values = std::ranges::any_of(table.rows, [](const Row& row) { return row.value.has_value(); });
    if (!measured && !has_values && table.section != nullptr) continue;
    out << (table.is_named ? "    Table Name : " : "    Section: ") << printable(table.title) << '\n';
    print_rows(out, table.rows, style);
    if (table.section != nullptr) print_section_body(out, analysis, *table.section);
    out << '\n';
  }
  print_findings(out, analysis);
}

void print_launch(std::ostream& out, const Analyzer& analyzer, const Launch& launch, Page page, const Style& style) {
  const Analysis analysis = analyzer.analyse(launch);
  print_heading(out, analysis.view, style);
  const std::string verdict = words_of(analysis.diagnosis.verdict);
  if (page != Page::kRaw && !verdict.empty()) print_line(out, "Verdict: " + verdict, 4);
  if (page == Page::kDetails) {
    for (const std::string& sentence : sentences_on(analysis.diagnosis.floor)) print_line(out, sentence, 4);
  }
  if (launch.not_measured) print_wrapped(out, "Counters are missing: " + launch.not_measured.text + ".", 10, "    WRN");
  for (const std::string& remark : remarks_on(analyzer.profile(), launch)) print_line(out, remark, 4);
  if (page == Page::kDetails) {
    print_details(out, analyzer, analysis, style);
    return;
  }
  if (page == Page::kRaw) {
    std::vector<Row> rows;
    for (const std::string& metric : analyzer.raw_metrics()) rows.push_back(row_of(analysis.view, metric));
    print_rows(out, rows, style);
  }
  if (page == Page::kHotspots) print_hotspots(out, analysis);
  if (page == Page::kSource) print_source(out, analysis, style);
  out << '\n';
}

}  // namespace

void print_launches(std::ostream& out, const Analyzer& analyzer, std::span<const Launch* const> launches, Page page,
                    const Style& style) {
  // Parts are laid out on several threads, and written in order. Only a few are in memory at a time.
  constexpr std::size_t kLaunchesInPart = 256;
  const std::size_t most_under_way = 2 * std::size_t{std::clamp(std::thread::hardware_concurrency(), 1U, 8U)};
  const auto lay_out = [&](std::size_t first, std::ostringstream part) {
    for (std::size_t at = first; at < std::min(launches.size(), first + kLaunchesInPart); ++at) {
      if (at == 0 || launches[at - 1]->process != launches[at]->process)
        print_process(part, analyzer.profile().processes[launches[at]->process]);
      print_launch(part, analyzer, *launches[at], page, style);
    }
    return std::move(part).str();
  };
  std::deque<std::future<std::string>> parts;
  for (std::size_t next = 0; next < launches.size() || !parts.empty();) {
    for (; next < launches.size() && parts.size() < most_under_way; next += kLaunchesInPart) {
      std::ostringstream part;
      part.copyfmt(out);  // For the terminal's width.
      part.tie(nullptr);
      parts.push_back(std::async(std::launch::async | std::launch::deferred, lay_out, next, std::move(part)));
    }
    out << parts.front().get();
    parts.pop_front();
  }
}

void print_statistics(std::ostream& out, const Analyzer& analyzer, const Style& style) {
  const Profile& profile = analyzer.profile();
  std::vector<Group> groups = group_launches(profile, GroupBy::kProcessKernelAndShape);
  std::ranges::stable_sort(groups, {}, [](const Group& group) { return group.typical->process; });
  std::optional<std::uint32_t> process;
  for (const Group& group : groups) {
    const Launch& launch = *group.typical;
    if (std::exchange(process, launch.process) != launch.process) print_process(out, profile.processes[launch.process]);
    const DeviceInfo& device = profile.gpus[launch.gpu].info;
    print_line(out,
               fmt::format("{} {}, Device {}, CC {}, Invocations {}", profile.names_of(launch).in(style.kernel_names),
                           describe(launch.shape), device.ordinal, compute_capability(device), group.count),
               2);
    const std::vector<RowStatistics> rows = statistics_of(analyzer, group);
    for (auto row = rows.begin(); row != rows.end();) {
      const std::string& title = row->title;
      TextTable table({"Metric Name", "Metric Unit", "Minimum", "Maximum", "Average"}, "lrrrr");
      for (; row != rows.end() && row->title == title; ++row) table.add(statistics_cells(*row, style));
      out << "    Section: " << printable(title) << '\n';
      table.print(out, 4);
      out << '\n';
    }
  }
}

void print_session(std::ostream& out, const Profile& profile) {
  std::string last;
  for (const auto& [heading, name, value] : session_rows(profile)) {
    if (std::exchange(last, heading) != heading) out << heading << '\n';
    print_line(out, fmt::format("{:<40} {}", name, value), 2);
  }
}

}  // namespace warpscope::render
