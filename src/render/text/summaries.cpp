#include "render/text/summaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/step/timeline.h"
#include "render/text/plain_text.h"
#include "render/text/source_pages.h"
#include "view/commands.h"
#include "view/findings.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/stall_words.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

std::string share_of(const Group& group) { return fmt::format("{:.1f}%", 100 * group.share); }

std::string describe_whole(const std::vector<Group>& groups, std::string_view things) {
  std::uint64_t launches = 0;
  std::uint64_t total_ns = 0;
  for (const Group& group : groups) {
    launches += group.count;
    total_ns += group.total_ns;
  }
  return fmt::format("{} launches, {} {}, {} of GPU time in the program", launches, groups.size(), things,
                     say_time(total_ns));
}

void print_timeline(std::ostream& out, const Profile& profile, std::uint32_t gpu) {
  const std::optional<TimelineSummary> timeline = timeline_of(profile, gpu);
  if (!timeline) return;
  const auto part = [](std::uint64_t some_ns, std::uint64_t all_ns) {
    return fmt::format("{} ({})", say_time(some_ns), say_percent(ratio(some_ns, all_ns)));
  };
  out << fmt::format("\nDevice {} of {}: {} from first work to last\n", profile.gpus[gpu].info.ordinal,
                     printable(label_of(profile.processes[profile.gpus[gpu].process])), say_time(timeline->span_ns));
  out << fmt::format("  Kernels {}, GPU idle {}\n", part(timeline->kernel_ns, timeline->span_ns),
                     part(timeline->idle_ns, timeline->span_ns));
  out << fmt::format("  Copies {}, of which {} overlap compute\n", say_time(timeline->copy_ns),
                     part(timeline->overlap_ns, timeline->copy_ns));
  TextTable gaps({"Longest gaps", "At", "After", "Before"}, "rrll");
  for (const TimelineSummary::Gap& gap : timeline->longest_gaps) {
    gaps.add({say_time(gap.length_ns), say_time(gap.start_ns), shortened(gap.after, kNameWidth),
              shortened(gap.before, kNameWidth)});
  }
  if (!timeline->longest_gaps.empty()) gaps.print(out, 2);
}

}  // namespace

void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups) {
  out << "Summary: " << describe_whole(groups, "kernels") << '\n';
  TextTable table({"Share", "Time", "Count", "Kernel", "First finding", "Verdict"}, "rrrlll");
  for (const Group& group : groups) {
    const Advice advice = analyzer.analyse(*group.typical).advice;
    table.add({share_of(group), group.total_ns > 0 ? say_time(group.total_ns) : "n/a", std::to_string(group.count),
               shortened(group.name, 40), advice.findings.empty() ? "" : advice.findings[0].rule,
               words_of(advice.verdict)});
  }
  table.print(out, 2);
}

void print_survey(std::ostream& out, const Profile& profile, const std::vector<Group>& groups, bool by_nvtx) {
  out << "Survey: " << describe_whole(groups, by_nvtx ? "NVTX ranges" : "kernels") << '\n';
  std::vector<std::string> heads = {"Share", "Time", "Count"};
  for (const SurveyColumn& column : survey_columns()) heads.push_back(column.head);
  heads.insert(heads.end(), {"Registers", "Max occupancy", by_nvtx ? "Range: its largest kernel" : "Kernel"});
  TextTable table(heads, std::string(heads.size() - 1, 'r') + "l");
  bool any_estimate = false;
  for (const Group& group : groups) {
    std::vector<std::string> cells = {share_of(group), say_time(group.total_ns), std::to_string(group.count)};
    for (const SurveyColumn& column : survey_columns()) {
      const std::optional<Total> total = total_of(profile, group, column.metric);
      cells.emplace_back(total && total->estimated ? "~" : "");
      any_estimate |= !cells.back().empty();
      if (!total) cells.back() = "n/a";
      if (total)
        cells.back() +=
            column.counts_bytes() ? say_amount(std::round(total->value), "B") : say_percent(total->value / 100);
    }
    const LaunchView view(profile, *group.typical);
    cells.insert(cells.end(), {std::to_string(view.launch.shape.registers),
                               view.occupancy ? say_percent(view.occupancy->fraction) : "n/a",
                               shortened(group.name, kNameWidth) +
                                   (by_nvtx ? ": " + shortened(profile.names_of(view.launch).function, kNameWidth)
                                            : " " + describe(view.launch.shape))});
    table.add(std::move(cells));
  }
  table.print(out, 2);
  if (any_estimate) out << "  ~ marks an estimate: the kernel is short, or overlaps other work.\n";
  for (std::uint32_t gpu = 0; gpu < profile.gpus.size(); ++gpu) print_timeline(out, profile, gpu);
  out << "\nTo profile the top kernels in depth:\n  "
      << printable(rerun_command(profile.settings, {"--set", "detailed", "--top", "5"})) << '\n';
}

void print_samples(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups) {
  constexpr std::size_t kKernelsInDetail = 5;
  TextTable table({"Share", "Samples", "Kernel", "Hottest line", "Warps were"}, "rrlll");
  for (const Group& group : groups) {
    const SourceProfile source = analyzer.analyse(*group.typical).source.value_or(SourceProfile{});
    table.add({share_of(group), std::to_string(group.samples), shortened(group.name, kNameWidth),
               source.lines.empty()
                   ? ""
                   : fmt::format("{}:{}", file_name_of(source.lines[0].line), source.lines[0].line.line),
               stalls_in_words(source.sum.stalls, 2)});
  }
  out << "Kernels by share of PC samples\n";
  table.print(out, 2);
  for (const Group& group : std::span(groups).first(std::min(kKernelsInDetail, groups.size()))) {
    out << "\n  " << printable(shortened(group.name, 2 * kNameWidth)) << '\n';
    print_hotspots(out, analyzer.analyse(*group.typical));
  }
  if (groups.size() > kKernelsInDetail) out << "\nAdd --page hotspots for the lines of every kernel.\n";
}

}  // namespace warpscope::render
