#include "render/text/survey_page.h"

#include "analysis/timeline/gaps.h"
#include "render/text/plain_text.h"
#include "render/text/summaries.h"
#include "view/commands.h"
#include "view/idle_time.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/survey_steps.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

void print_usage(std::ostream& out, const Profile& profile, const Gpu& gpu, const GpuUsage& usage) {
  const auto part = [](std::uint64_t some_ns, std::uint64_t all_ns) {
    return fmt::format("{} ({})", say_time(some_ns), say_percent(ratio(some_ns, all_ns)));
  };
  print_line(out, fmt::format("Device {} of {}: {} from first work to last", gpu.info.ordinal,
                              label_of(profile.processes[gpu.process]), say_time(usage.span_ns)));
  print_line(out,
             usage.misses_work ? fmt::format("GPU idle n/a: {}", kWhyNoIdleTime)
                               : fmt::format("Kernels {}, GPU idle {}. Copies {}, of which {} overlap compute",
                                             part(usage.kernel_ns, usage.span_ns), part(usage.idle_ns, usage.span_ns),
                                             say_time(usage.copy_ns), part(usage.overlap_ns, usage.copy_ns)),
             2);
}

void print_gaps(std::ostream& out, const Profile& profile, std::uint32_t gpu, const GpuUsage& usage) {
  constexpr std::size_t kLongestName = 32;
  if (usage.misses_work || usage.longest_gaps.empty()) return;
  const std::optional<SurveyGaps> gaps = gaps_in_survey(profile, gpu);
  if (gaps) {
    if (const std::optional<SurveySteps> steps = steps_in_survey(profile, gpu, gaps->all)) {
      for (const std::string& line : sentences_on(profile, *steps)) print_line(out, line, 2);
    }
    for (const std::string& line : shares_of_idle_time(profile, gaps->all)) print_line(out, line, 2);
  }
  TextTable table({"Longest gaps", "At", "Cause", "Work before it", "Work after it"}, "rrlll");
  for (std::size_t index = 0; index < usage.longest_gaps.size(); ++index) {
    const GpuUsage::Gap& gap = usage.longest_gaps[index];
    const std::vector<std::string> names =
        short_names({KernelNames(gap.after).templated, KernelNames(gap.before).templated}, kLongestName);
    const Gap part = gaps ? gaps->longest[index] : Gap{IdleCause::kUnknown};
    table.add({say_time(gap.length_ns), say_time(gap.start_ns),
               gaps ? std::string(cause_of(profile, part.cause, part.site)) : "n/a", names[0], names[1]});
  }
  table.print(out, 2);
  if (!gaps) print_line(out, "The causes of gaps need all launches, and a filter has left some out.", 2);
}

// The GPUs that idle most come first, and the first has its gaps.
void print_gpus(std::ostream& out, const Profile& profile, bool lists_all) {
  constexpr std::size_t kMostGpus = 2;
  std::vector<std::pair<std::uint32_t, GpuUsage>> usages;
  for (std::uint32_t gpu = 0; gpu < profile.gpus.size(); ++gpu) {
    if (const std::optional<GpuUsage>& usage = profile.gpus[gpu].usage) usages.emplace_back(gpu, *usage);
  }
  std::ranges::stable_sort(usages, std::greater{},
                           [](const auto& each) { return ratio(each.second.idle_ns, each.second.span_ns); });
  const std::size_t shown = lists_all ? usages.size() : std::min(kMostGpus, usages.size());
  for (std::size_t index = 0; index < shown; ++index) {
    const auto& [gpu, usage] = usages[index];
    print_usage(out, profile, profile.gpus[gpu], usage);
    if (index == 0 || lists_all) print_gaps(out, profile, gpu, usage);
  }
  if (shown < usages.size())
    print_line(out, fmt::format("{} more GPUs idle less. Add --print-details all for them.", usages.size() - shown));
}

std::string survey_cell(const std::optional<Total>& total, const SurveyColumn& column) {
  if (!total) return "n/a";
  return (total->estimated ? "~" : "") +
         (column.counts_bytes() ? say_amount(std::round(total->value), "B") : say_percent(total->value / 100));
}

void print_costliest(std::ostream& out, const Profile& profile, const std::vector<Group>& groups, GroupBy by) {
  constexpr std::size_t kOtherColumns = 112;
  constexpr std::size_t kOtherColumnsIfNarrow = 64;
  constexpr std::size_t kRoomForNames = 60;
  const bool is_narrow = width_for(out) > 0 && width_for(out) < kOtherColumns + kRoomForNames;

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
}

}  // namespace

void print_survey(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by,
                  bool lists_all) {
  constexpr std::size_t kMostRows = 12;
  print_line(out, "Survey: " + describe_whole(groups, by));
  print_gpus(out, analyzer.profile(), lists_all);
  const std::size_t shown = lists_all ? groups.size() : std::min(kMostRows, groups.size());
  print_costliest(out, analyzer.profile(), {groups.begin(), groups.begin() + static_cast<std::ptrdiff_t>(shown)}, by);
  print_rest(out, groups, shown);
  out << "To profile the top kernels in depth:\n  "
      << printable(rerun_command(analyzer.profile().settings, {"--set", "detailed", "--top", "5"},
                                 analyzer.selection().whole_command))
      << '\n';
}

}  // namespace warpscope::render
