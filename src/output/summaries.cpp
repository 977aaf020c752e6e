#include "output/summaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/commands.h"
#include "analysis/quantity.h"
#include "analysis/ranks.h"
#include "analysis/timeline.h"
#include "output/source_pages.h"

namespace warpscope::output {
namespace {

constexpr std::size_t kNameWidth = 56;

std::string time_of(std::uint64_t nanoseconds) { return say_time(static_cast<double>(nanoseconds)); }
std::string share_of(const Group& group) { return fmt::format("{:.1f}%", 100 * group.share); }

std::string describe_whole(const std::vector<Group>& groups, std::string_view things) {
  std::uint64_t launches = 0;
  std::uint64_t total_ns = 0;
  for (const Group& group : groups) {
    launches += group.count;
    total_ns += group.total_ns;
  }
  return fmt::format("{} launches, {} {}, {} of GPU time in the program", launches, groups.size(), things,
                     time_of(total_ns));
}

void print_timeline(std::ostream& out, const Profile& profile, std::uint32_t gpu) {
  const std::optional<TimelineSummary> timeline = timeline_of(profile, gpu);
  if (!timeline) return;
  const auto part = [](std::uint64_t some_ns, std::uint64_t all_ns) {
    return fmt::format(
        "{} ({})", time_of(some_ns),
        say_percent(static_cast<double>(some_ns) / static_cast<double>(std::max<std::uint64_t>(all_ns, 1))));
  };
  out << fmt::format("\nDevice {} of {}: {} from first work to last\n", profile.gpus[gpu].info.ordinal,
                     printable(label_of(profile.processes[profile.gpus[gpu].process])), time_of(timeline->span_ns));
  out << fmt::format("  Kernels {}, GPU idle {}\n", part(timeline->kernel_ns, timeline->span_ns),
                     part(timeline->idle_ns, timeline->span_ns));
  out << fmt::format("  Copies {}, of which {} overlap compute\n", time_of(timeline->copy_ns),
                     part(timeline->overlap_ns, timeline->copy_ns));
  TextTable gaps({"Longest gaps", "At", "After", "Before"}, "rrll");
  for (const TimelineSummary::Gap& gap : timeline->longest_gaps) {
    gaps.add({time_of(gap.length_ns), time_of(gap.start_ns), shortened(gap.after, kNameWidth),
              shortened(gap.before, kNameWidth)});
  }
  if (!timeline->longest_gaps.empty()) gaps.print(out, 2);
}

std::string describe_time(const KernelDiff::Side& side) {
  return side.time_ns > 0 ? fmt::format("{} +-{}", say_time(side.time_ns), say_percent(side.spread_ns / side.time_ns))
                          : "n/a";
}

std::string name_of(const KernelDiff& kernel) {
  return kernel.before.name == kernel.after.name ? kernel.after.name : kernel.before.name + " -> " + kernel.after.name;
}

void print_changes(std::ostream& out, const KernelDiff& kernel) {
  out << '\n' << printable(name_of(kernel) + " " + kernel.after.shape) << '\n';
  if (!kernel.before.verdict.empty()) out << "  Before: " << printable(kernel.before.verdict) << '\n';
  if (!kernel.after.verdict.empty()) out << "  After:  " << printable(kernel.after.verdict) << '\n';
  if (!kernel.findings_gone.empty()) out << fmt::format("  Findings gone: {}\n", fmt::join(kernel.findings_gone, ", "));
  if (!kernel.findings_new.empty()) out << fmt::format("  New findings: {}\n", fmt::join(kernel.findings_new, ", "));
  TextTable table({"Metric Name", "Metric Unit", "Old", "New"}, "lrrr");
  for (const KernelDiff::Metric& metric : kernel.metrics) {
    const double larger = std::max(metric.before, metric.after);
    const Shown before = show(metric.before, metric.unit, {}, larger);
    table.add({metric.name, before.unit, before.value, show(metric.after, metric.unit, {}, larger).value});
  }
  if (!kernel.metrics.empty()) table.print(out, 2);
}

}  // namespace

void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups) {
  out << "Summary: " << describe_whole(groups, "kernels") << '\n';
  TextTable table({"Share", "Time", "Count", "Kernel", "First finding", "Verdict"}, "rrrlll");
  for (const Group& group : groups) {
    const Advice advice = analyzer.analyse(*group.typical).advice;
    table.add({share_of(group), group.total_ns > 0 ? time_of(group.total_ns) : "n/a", std::to_string(group.count),
               shortened(group.name, 40), advice.findings.empty() ? "" : advice.findings[0].rule, advice.verdict});
  }
  table.print(out, 2);
}

std::vector<SurveyColumn> survey_columns() {
  return {{"dram__bytes_read.sum", {"dram__bytes_read.sum", "dram__bytes_op_read.sum"}},
          {"dram__bytes_write.sum", {"dram__bytes_write.sum", "dram__bytes_op_write.sum"}},
          {"DRAM", {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"}},
          {"Tensor", {"sm__pipe_tensor_cycles_active_realtime.avg.pct_of_peak_sustained_elapsed"}}};
}

std::optional<Total> survey_total(const Profile& profile, const Group& group, const SurveyColumn& column) {
  std::optional<Total> total;
  for (auto metric = column.metrics.begin(); !total && metric != column.metrics.end(); ++metric)
    total = total_of(profile, group, *metric);
  return total;
}

void print_survey(std::ostream& out, const Profile& profile, const std::vector<Group>& groups, bool by_nvtx) {
  out << "Survey: " << describe_whole(groups, by_nvtx ? "NVTX ranges" : "kernels") << '\n';
  std::vector<std::string> heads = {"Share", "Time", "Count"};
  for (const SurveyColumn& column : survey_columns()) heads.push_back(column.head);
  heads.insert(heads.end(), {"Registers", "Max occupancy", by_nvtx ? "Range: its largest kernel" : "Kernel"});
  TextTable table(heads, std::string(heads.size() - 1, 'r') + "l");
  bool any_estimate = false;
  for (const Group& group : groups) {
    std::vector<std::string> cells = {share_of(group), time_of(group.total_ns), std::to_string(group.count)};
    for (const SurveyColumn& column : survey_columns()) {
      const std::optional<Total> total = survey_total(profile, group, column);
      cells.emplace_back(total && total->estimated ? "~" : "");
      any_estimate |= !cells.back().empty();
      if (!total) cells.back() = "n/a";
      if (total)
        cells.back() +=
            is_additive(column.head) ? say_amount(std::round(total->value), "B") : say_percent(total->value / 100);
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

void print_ranks(std::ostream& out, const Profile& profile) {
  const RankComparison comparison = compare_ranks(profile);
  for (const bool collective : {false, true}) {
    if (std::ranges::count(comparison.kernels, collective, &RankComparison::Kernel::collective) == 0) continue;
    out << (collective ? "Collectives: their time includes waiting, so the straggler has the shortest\n"
                       : "Compute kernels: each rank's total time\n");
    TextTable table({"Kernel", "Ranks", "Least", "Median", "Most", "Spread", collective ? "Last to arrive" : "Slowest"},
                    "lrrrrrl");
    for (const RankComparison::Kernel& kernel : comparison.kernels) {
      if (kernel.collective != collective) continue;
      table.add({shortened(kernel.name, kNameWidth), std::to_string(kernel.ranks), time_of(kernel.least_ns),
                 time_of(kernel.median_ns), time_of(kernel.most_ns),
                 say_percent(static_cast<double>(kernel.most_ns - kernel.least_ns) /
                             static_cast<double>(std::max<std::uint64_t>(kernel.median_ns, 1))),
                 kernel.ranks > 1 ? label_of(profile.processes[kernel.straggler]) : ""});
    }
    table.print(out, 2);
  }
  out << (comparison.straggler
              ? printable(fmt::format("Straggler: {}: {}.", label_of(profile.processes[comparison.straggler->process]),
                                      comparison.straggler->evidence))
              : "No rank stands out.")
      << '\n';
}

void print_diff(std::ostream& out, const Diff& diff) {
  for (const std::string& note : diff.notes) out << "Note: " << printable(note) << ".\n";
  TextTable table({"Kernel", "Launches", "Old", "New", "Change", "Result", "Matched by"}, "lrrrrll");
  for (const KernelDiff& kernel : diff.kernels) {
    const char* direction = kernel.change > 0.0 ? "slower" : "faster";
    const char* doubt = kernel.change ? "within the spread" : "no time";
    table.add({shortened(name_of(kernel), kNameWidth),
               kernel.before.launches == kernel.after.launches
                   ? std::to_string(kernel.after.launches)
                   : fmt::format("{} -> {}", kernel.before.launches, kernel.after.launches),
               describe_time(kernel.before), describe_time(kernel.after),
               kernel.change ? fmt::format("{:+.1f}%", 100 * *kernel.change) : "n/a",
               kernel.is_real ? direction : doubt, kernel.matched_by});
  }
  diff.kernels.empty() ? void(out << "No kernel matches. Pair them with --pair OLD=NEW.\n") : table.print(out, 0);
  for (const std::string& name : diff.only_before) out << "Only in the old report: " << printable(name) << '\n';
  for (const std::string& name : diff.only_after) out << "Only in the new report: " << printable(name) << '\n';
  for (const KernelDiff& kernel : diff.kernels) {
    if (kernel.is_real || kernel.matched_by == "pair" || !kernel.findings_gone.empty() || !kernel.findings_new.empty())
      print_changes(out, kernel);
  }
}

}  // namespace warpscope::output
