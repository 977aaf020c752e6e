#include "render/text/summaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/totals/call_tree.h"
#include "analysis/totals/candidates.h"
#include "render/text/plain_text.h"
#include "render/text/source_pages.h"
#include "view/findings.h"
#include "view/pages.h"
#include "view/phrases.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/stall_words.h"

namespace warpscope::render {

using namespace warpscope::view;

std::string share_of(const Group& group) { return fmt::format("{:.1f}%", 100 * group.share); }

namespace {
std::string things_of(GroupBy by, std::size_t count) {
  std::string thing = groups_by_caller(by) ? "place" : "kernel";
  if (by == GroupBy::kKind) thing = "kind";
  if (by == GroupBy::kNvtx) thing = "NVTX range";
  return count == 1 ? thing : thing + "s";
}

}  // namespace

std::string describe_whole(const std::vector<Group>& groups, GroupBy by) {
  std::uint64_t launches = 0;
  std::uint64_t total_ns = 0;
  for (const Group& group : groups) {
    launches += group.count;
    total_ns += group.total_ns;
  }
  return fmt::format("{} launches, {} {}, {} of GPU time in the program", launches, groups.size(),
                     things_of(by, groups.size()), say_time(total_ns));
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

void print_rest(std::ostream& out, const std::vector<Group>& groups, std::size_t shown) {
  if (shown >= groups.size()) return;
  double rest = 0;
  for (const Group& group : std::span(groups).subspan(shown)) rest += group.share;
  print_line(out,
             fmt::format("{} smaller ones take {} of the time. Add --print-details all for them.",
                         groups.size() - shown, say_percent(rest)),
             4);
}

void print_summary(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by,
                   std::size_t most_rows) {
  constexpr std::size_t kOtherColumns = 100;
  print_line(out, "Summary: " + describe_whole(groups, by));
  const std::vector<Group> shown(groups.begin(),
                                 groups.begin() + static_cast<std::ptrdiff_t>(std::min(most_rows, groups.size())));
  const std::vector<std::string> labels = row_labels(analyzer.profile(), shown, name_width(out, kOtherColumns));
  TextTable table({"Share", "Time", "Count", "Kernel", "First finding", "Verdict"}, "rrrlll");
  for (std::size_t index = 0; const Group& group : shown) {
    const Diagnosis diagnosis = analyzer.analyse(*group.typical).diagnosis;
    table.add({share_of(group), group.total_ns > 0 ? say_time(group.total_ns) : "n/a", std::to_string(group.count),
               labels[index++], diagnosis.findings.empty() ? "" : diagnosis.findings[0].rule,
               words_of(diagnosis.verdict)});
  }
  // Scripts take a line that is indented by two spaces for the heading of a launch.
  table.print(out, 4);
  print_hidden_work(out, analyzer.profile(), shown, labels);
  print_rest(out, groups, shown.size());
}

void print_first_findings(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups) {
  constexpr std::size_t kMostFindings = 3;
  constexpr std::size_t kLongestName = 48;
  std::set<std::uint32_t> kernels;
  for (auto group = groups.begin(); group != groups.end() && kernels.size() < kMostFindings; ++group) {
    const std::optional<Finding> lead = analyzer.analyse(*group->typical).diagnosis.verdict.lead;
    if (!lead || !kernels.insert(group->typical->kernel).second) continue;
    const std::string line = analyzer.profile().site_of(*group->typical).users_line();
    print_wrapped(out,
                  fmt::format("[{}] {}{}: {}", lead->rule, short_names({group->name}, kLongestName).front(),
                              line.empty() ? "" : ", from " + line, phrase(*lead).message),
                  7, fmt::format("    {}.", kernels.size()));
  }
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
  out << "\nAutotuning: the first launch of each candidate is measured. Its timing runs are left alone.\n";
  table.print(out, 2);
}

}  // namespace warpscope::render
