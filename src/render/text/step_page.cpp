#include "render/text/step_page.h"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "analysis/totals/call_tree.h"
#include "render/text/plain_text.h"
#include "view/changes.h"
#include "view/idle_time.h"
#include "view/quantity.h"
#include "view/source_rows.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
void print_idle_causes(std::ostream& out, const Profile& profile, const StepTime& time) {
  constexpr std::size_t kMostCauses = 3;
  constexpr double kLeastShare = 0.01;
  TextTable table({"Idle", "Gaps", "Cause", "At"}, "rrll");
  std::size_t shown = 0;
  for (const IdleTime& idle : time.idle) {
    if (shown == kMostCauses || idle.time_ns < kLeastShare * time.wall_ns) break;

    table.add({say_time(idle.time_ns), say_gaps(idle), std::string(cause_of(profile, idle.cause, idle.site)),
               profile.call_sites[idle.site].users_line()});
    ++shown;
  }
  if (shown > 0) table.print(out, 0);
}

void print_costliest_lines(std::ostream& out, const StepAdvice& advice) {
  constexpr std::size_t kMostLines = 6;
  constexpr std::size_t kLongestOperator = 40;
  TextTable table({"GPU time", "Of step", "Backward", "Launches", "Line", "Costliest operator"}, "rrrrll");
  for (const StepAdvice::Line& line : std::span(advice.lines).first(std::min(kMostLines, advice.lines.size()))) {
    table.add({say_time(line.time_ns), say_percent(line.time_ns / std::max(advice.time.wall_ns, 1.0)),
               line.backward_ns > 0 ? say_time(line.backward_ns) : "", std::to_string(line.launches),
               describe(line.frame), shortened(line.costliest_operator, kLongestOperator)});
  }
  if (!advice.lines.empty()) table.print(out, 0);
}

void print_branches(TextTable& table, const CallTree& node, std::uint64_t whole_ns, std::size_t depth) {
  constexpr double kLeastShare = 0.005;
  CallTree rest{"(smaller ones)"};
  for (const CallTree& child : node.children) {
    if (ratio(child.total_ns, whole_ns) < kLeastShare) {
      rest.total_ns += child.total_ns;
      rest.launches += child.launches;
      continue;
    }
    table.add({say_percent(ratio(child.total_ns, whole_ns)), say_time(child.total_ns), std::to_string(child.launches),
               std::string(2 * depth, ' ') + child.name});
    print_branches(table, child, whole_ns, depth + 1);
  }
  if (rest.launches > 0)
    table.add({say_percent(ratio(rest.total_ns, whole_ns)), say_time(rest.total_ns), std::to_string(rest.launches),
               std::string(2 * depth, ' ') + rest.name});
}
}  // namespace

void print_step(std::ostream& out, const Analyzer& analyzer) {
  constexpr std::size_t kIndent = 3;
  constexpr std::size_t kLongestSource = 110;
  const Profile& profile = analyzer.profile();
  const std::optional<StepAdvice> advice = advise_on_step(analyzer);
  if (!advice) return;
  for (const std::string& line : overview_of(profile, *advice)) print_line(out, line);
  print_idle_causes(out, profile, advice->time);
  print_costliest_lines(out, *advice);

  SourceText text(profile);
  for (std::size_t index = 0; index < std::min(kTopChanges, advice->changes.size()); ++index) {
    const Change& change = advice->changes[index];
    out << '\n';
    print_line(out,
               fmt::format("{}. [{}] {}: {}", index + 1, change.rule, place_of(change), saving_of(change, *advice)));
    const std::optional<std::string> source =
        change.stack.empty() ? std::nullopt : text.at({change.stack.front().file, change.stack.front().line});
    if (source) print_line(out, "> " + shortened(boost::trim_copy(*source), kLongestSource), kIndent);
    print_wrapped(out, message_of(change), kIndent);
  }
  if (advice->changes.empty()) out << '\n' << words_for_no_change(analyzer.selection()) << '\n';
  if (advice->changes.size() > kTopChanges)
    out << fmt::format("\n--json lists {} smaller changes too.\n", advice->changes.size() - kTopChanges);
  out << '\n';
  for (const std::string& line : outlook_of(profile, *advice)) print_wrapped(out, line, 0);
  for (const std::string& note : shortfalls_of(profile, *advice)) print_wrapped(out, note, 6, "Note:");
}

void print_call_tree(std::ostream& out, const Profile& profile, GroupBy by) {
  const CallTree tree = call_tree_of(profile, by);
  print_line(out, fmt::format("{} of GPU time in the program's kernels. Each time includes those indented below it.",
                              say_time(tree.total_ns)));
  TextTable table({"Share", "Time", "Launches", by == GroupBy::kOperator ? "Operator" : "Called from"}, "rrrl");
  print_branches(table, tree, tree.total_ns, 0);
  table.print(out, 0);
  if (const std::string why = why_no_call_sites(profile, by); !why.empty()) print_wrapped(out, why, 6, "Note:");
}

}  // namespace warpscope::render
