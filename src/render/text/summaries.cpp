#include "render/text/summaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/totals/call_tree.h"
#include "analysis/totals/candidates.h"
#include "render/text/plain_text.h"
#include "render/text/source_pages.h"
#include "view/commands.h"
#include "view/findings.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/short_names.h"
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

void print_usage(std::ostream& out, const Profile& profile, const Gpu& gpu) {
  constexpr std::size_t kLongestName = 48;
  if (!gpu.usage) return;
  const GpuUsage& usage = *gpu.usage;
  const auto part = [](std::uint64_t some_ns, std::uint64_t all_ns) {
    return fmt::format("{} ({})", say_time(some_ns), say_percent(ratio(some_ns, all_ns)));
  };
  out << '\n';
  print_line(out, fmt::format("Device {} of {}: {} from first work to last", gpu.info.ordinal,
                              label_of(profile.processes[gpu.process]), say_time(usage.span_ns)));
  if (usage.misses_work) {
    print_line(out, fmt::format("GPU idle n/a: {}", kWhyNoIdleTime), 2);
    return;
  }
  print_line(
      out,
      fmt::format("Kernels {}, GPU idle {}", part(usage.kernel_ns, usage.span_ns), part(usage.idle_ns, usage.span_ns)),
      2);
  print_line(out,
             fmt::format("Copies {}, of which {} overlap compute", say_time(usage.copy_ns),
                         part(usage.overlap_ns, usage.copy_ns)),
             2);
  TextTable gaps({"Longest gaps", "At", "After", "Before"}, "rrll");
  for (const GpuUsage::Gap& gap : usage.longest_gaps) {
    const std::vector<std::string> names =
        short_names({KernelNames(gap.after).templated, KernelNames(gap.before).templated}, kLongestName);
    gaps.add({say_time(gap.length_ns), say_time(gap.start_ns), names[0], names[1]});
  }
  if (!usage.longest_gaps.empty()) gaps.print(out, 2);
}

std::string things_of(GroupBy by, std::size_t count) {
  std::string thing = groups_by_caller(by) ? "place" : "kernel";
  if (by == GroupBy::kKind) thing = "kind";
  if (by == GroupBy::kNvtx) thing = "NVTX range";
  return count == 1 ? thing : thing + "s";
}

std::string survey_cell(const std::optional<Total>& total, const SurveyColumn& column) {
  if (!total) return "n/a";
  return (total->estimated ? "~" : "") +
         (column.counts_bytes() ? say_amount(std::round(total->value), "B") : say_percent(total->value / 100));
}

// What the rows of a summary hide.
void print_hidden_work(std::ostream& out, const Profile& profile, const std::vector<Group>& groups,
                       const std::vector<std::string>& labels) {
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Launch& launch = *groups[index].typical;
    if (launch.has(Remarks::kIncludesChildren | Remarks::kHidesKernels))
      print_wrapped(out, labels[index] + ": " + remarks_on(profile, launch).front(), 4);
  }
}

}  // namespace

void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by) {
  constexpr std::size_t kOtherColumns = 100;
  print_line(out, "Summary: " + describe_whole(groups, things_of(by, groups.size())));
  const std::vector<std::string> labels = row_labels(analyzer.profile(), groups, name_width(out, kOtherColumns));
  TextTable table({"Share", "Time", "Count", "Kernel", "First finding", "Verdict"}, "rrrlll");
  for (std::size_t index = 0; const Group& group : groups) {
    const Diagnosis diagnosis = analyzer.analyse(*group.typical).diagnosis;
    table.add({share_of(group), group.total_ns > 0 ? say_time(group.total_ns) : "n/a", std::to_string(group.count),
               labels[index++], diagnosis.findings.empty() ? "" : diagnosis.findings[0].rule,
               words_of(diagnosis.verdict)});
  }
  // Scripts take a line that is indented by two spaces for the heading of a launch.
  table.print(out, 4);
  print_hidden_work(out, analyzer.profile(), groups, labels);
}

void print_survey(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by) {
  constexpr std::size_t kOtherColumns = 112;
  constexpr std::size_t kOtherColumnsIfNarrow = 64;
  constexpr std::size_t kRoomForNames = 60;
  const Profile& profile = analyzer.profile();
  const bool is_narrow = width_for(out) > 0 && width_for(out) < kOtherColumns + kRoomForNames;
  print_line(out, "Survey: " + describe_whole(groups, things_of(by, groups.size())));

  std::vector<std::string> heads = {"Share", "Time", "Count"};
  for (const SurveyColumn& column : survey_columns()) heads.push_back(is_narrow ? column.short_head : column.head);
  if (!is_narrow) heads.insert(heads.end(), {"Registers", "Max occupancy"});
  heads.emplace_back(by == GroupBy::kNvtx ? "Range: its largest kernel" : "Kernel");
  TextTable table(heads, std::string(heads.size() - 1, 'r') + "l");

  const std::vector<std::string> labels =
      row_labels(profile, groups, name_width(out, is_narrow ? kOtherColumnsIfNarrow : kOtherColumns));
  bool any_estimate = false;
  for (std::size_t index = 0; const Group& group : groups) {
    std::vector<std::string> cells = {share_of(group), group.typical->timing ? say_time(group.total_ns) : "n/a",
                                      std::to_string(group.count)};
    for (const SurveyColumn& column : survey_columns()) {
      const std::optional<Total> total = total_of(profile, group, column.metric);
      any_estimate |= total && total->estimated;
      cells.push_back(survey_cell(total, column));
    }
    const LaunchView view(profile, *group.typical);
    if (!is_narrow)
      cells.insert(cells.end(), {view.is_kernel() ? std::to_string(view.launch.shape.registers) : "n/a",
                                 view.occupancy ? say_percent(view.occupancy->fraction) : "n/a"});
    cells.push_back(labels[index++] + (by == GroupBy::kNvtx ? ": " + profile.names_of(view.launch).function : ""));
    table.add(std::move(cells));
  }
  table.print(out, 2);
  if (any_estimate) print_line(out, "~ marks an estimate: the kernel is short, or overlaps other work.", 2);
  print_hidden_work(out, profile, groups, labels);

  for (const Gpu& gpu : profile.gpus) print_usage(out, profile, gpu);
  out << "\nTo profile the top kernels in depth:\n  "
      << printable(
             rerun_command(profile.settings, {"--set", "detailed", "--top", "5"}, analyzer.selection().whole_command))
      << '\n';
}

void print_samples(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups) {
  constexpr std::size_t kKernelsInDetail = 5;
  TextTable table({"Share", "Samples", "Kernel", "Hottest line", "Warps were"}, "rrlll");
  constexpr std::size_t kOtherColumns = 80;
  const std::vector<std::string> labels = row_labels(analyzer.profile(), groups, name_width(out, kOtherColumns));
  for (std::size_t index = 0; const Group& group : groups) {
    const SourceProfile source = analyzer.analyse(*group.typical).source.value_or(SourceProfile{});
    table.add({share_of(group), std::to_string(group.samples), labels[index++],
               source.lines.empty()
                   ? ""
                   : fmt::format("{}:{}", file_name_of(source.lines[0].line), source.lines[0].line.line),
               stalls_in_words(source.sum.waits, 2)});
  }
  out << "Kernels by share of PC samples\n";
  table.print(out, 2);
  for (std::size_t index = 0; index < std::min(kKernelsInDetail, groups.size()); ++index) {
    out << '\n';
    print_line(out, labels[index], 2);
    print_hotspots(out, analyzer.analyse(*groups[index].typical));
  }
  if (groups.size() > kKernelsInDetail) out << "\nAdd --page hotspots for the lines of every kernel.\n";
}

void print_candidates(std::ostream& out, const Analyzer& analyzer) {
  const Profile& profile = analyzer.profile();
  const std::vector<Candidate> candidates = candidates_of(profile);
  if (candidates.empty()) return;
  TextTable table({"Time", "Used", "First finding", "Candidate"}, "rlll");
  for (const Candidate& each : candidates) {
    const std::optional<Finding> lead = analyzer.analyse(*each.launch).diagnosis.verdict.lead;
    table.add({each.time_ns > 0 ? say_time(each.time_ns) : "n/a", each.is_used ? "yes" : "", lead ? lead->rule : "",
               profile.names_of(*each.launch).function + " " + describe(profile.site_of(*each.launch).configuration)});
  }
  out << "\nAutotuning: the first launch of each candidate is measured. Its timed trials are left alone.\n";
  table.print(out, 2);
}

}  // namespace warpscope::render
