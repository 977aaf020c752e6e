#include "render/text/comparison_pages.h"

#include <fmt/format.h>

#include "analysis/compare/suggested_variants.h"
#include "render/text/plain_text.h"
#include "view/comparisons.h"
#include "view/findings.h"  // For a verdict.
#include "view/outputs.h"
#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
void print_changes(std::ostream& out, const KernelDiff& kernel) {
  if (!words_of(kernel.before.verdict).empty()) print_line(out, "Before: " + words_of(kernel.before.verdict), 2);
  if (!words_of(kernel.after.verdict).empty()) print_line(out, "After:  " + words_of(kernel.after.verdict), 2);
  if (!kernel.findings_gone.empty())
    print_line(out, fmt::format("Findings gone: {}", fmt::join(kernel.findings_gone, ", ")), 2);
  if (!kernel.findings_new.empty())
    print_line(out, fmt::format("New findings: {}", fmt::join(kernel.findings_new, ", ")), 2);
  print_changed_lines(out, kernel, false);
  TextTable table({"Metric Name", "Metric Unit", "Old", "New"}, "lrrr");
  for (const KernelDiff::Change& metric : kernel.metrics) {
    const double larger = std::max(metric.before, metric.after);
    const Shown before = show(metric.before, metric.unit, {}, larger);
    table.add({metric.name, before.unit, before.value, show(metric.after, metric.unit, {}, larger).value});
  }
  if (!kernel.metrics.empty()) table.print(out, 2);
}

}  // namespace

void print_ranks(std::ostream& out, const Profile& profile) {
  constexpr std::size_t kOtherColumns = 64;
  const RankComparison comparison = compare_ranks(profile);
  std::vector<std::string> names;
  for (const RankComparison::Kernel& kernel : comparison.kernels) names.push_back(kernel.name);
  names = short_names(names, name_width(out, kOtherColumns));

  for (const bool collective : {false, true}) {
    if (std::ranges::count(comparison.kernels, collective, &RankComparison::Kernel::collective) == 0) continue;
    print_line(out, collective ? "Collectives: their time includes waiting, so the straggler has the shortest"
                               : "Compute kernels: each rank's total time");
    TextTable table({"Kernel", "Ranks", "Least", "Median", "Most", "Spread", collective ? "Last to arrive" : "Slowest"},
                    "lrrrrrl");
    for (std::size_t index = 0; index < names.size(); ++index) {
      const RankComparison::Kernel& kernel = comparison.kernels[index];
      if (kernel.collective != collective) continue;
      table.add({names[index], std::to_string(kernel.ranks), say_time(kernel.least_ns), say_time(kernel.median_ns),
                 say_time(kernel.most_ns), say_percent(ratio(kernel.most_ns - kernel.least_ns, kernel.median_ns)),
                 label_of(profile.processes[kernel.straggler])});
    }
    table.print(out, 2);
  }
  for (const std::string& line : conclusions_of(profile, comparison)) print_line(out, line);
}

void print_diff(std::ostream& out, const Diff& diff) {
  constexpr std::size_t kOtherColumns = 72;
  constexpr std::size_t kMostUnchangedRows = 15;
  constexpr std::size_t kMostInDetail = 5;
  for (const std::string& line : answer_of(diff)) print_line(out, line);
  for (const std::string& note : notes_of(diff)) print_line(out, "Note: " + note + ".");
  if (diff.kernels.empty() && !diff.step && !diff.peak_bytes)
    out << "No kernel matches. Pair them with --pair OLD=NEW.\n";

  const std::vector<DiffRow> rows = rows_of(diff);
  std::vector<NameAndShape> kinds;
  kinds.reserve(rows.size());
  for (const DiffRow& row : rows) kinds.push_back(row.kind);
  const std::vector<std::string> labels = row_labels(kinds, name_width(out, kOtherColumns));
  const std::size_t shown = std::min(
      rows.size(), static_cast<std::size_t>(std::ranges::count(rows, true, &DiffRow::is_real)) + kMostUnchangedRows);
  TextTable table({"Change", "Kernel", "Launches", "Old, each", "New, each", "Result"}, "rlrrrl");
  for (std::size_t index = 0; index < shown; ++index) {
    std::vector<std::string> cells = {say_difference(rows[index].difference_ns), labels[index]};
    cells.insert(cells.end(), rows[index].cells.begin(), rows[index].cells.end());
    table.add(std::move(cells));
  }
  if (shown > 0) table.print(out, 0);
  if (shown < rows.size())
    print_line(out, fmt::format("{} more did not really change. --json and --html list them.", rows.size() - shown));

  std::size_t detailed = 0;
  for (std::size_t index = 0; index < rows.size() && detailed < kMostInDetail; ++index) {
    const DiffRow& row = rows[index];
    if (row.matched != nullptr ? !deserves_details(*row.matched) : row.details.empty()) continue;
    out << '\n';
    print_line(out, labels[index]);
    if (row.matched != nullptr) print_changes(out, *row.matched);
    for (const std::string& sentence : row.details) print_line(out, sentence, 2);
    ++detailed;
  }
}

void print_changed_lines(std::ostream& out, const KernelDiff& kernel, bool lists_all) {
  const std::vector<std::vector<std::string>> rows = rows_of_lines(kernel, lists_all);
  TextTable table(heads_of_lines(), "rrrrll");
  for (const std::vector<std::string>& row : rows) table.add(row);
  if (!rows.empty()) table.print(out, 2);
}

void print_diff_by_line(std::ostream& out, const Diff& diff) {
  for (const KernelDiff& kernel : diff.kernels) {
    if (kernel.lines.empty()) continue;
    print_line(out, fmt::format("{}: {} -> {}", title_of(kernel), time_of(kernel.before), time_of(kernel.after)));
    print_changed_lines(out, kernel, true);
  }
  if (std::ranges::all_of(diff.kernels, [](const KernelDiff& kernel) { return kernel.lines.empty(); }))
    print_line(
        out,
        "No kernel has source lines in both reports. Compile with -lineinfo, and profile both with --set detailed.");
}

void print_sweep(std::ostream& out, std::span<const SweepRow> rows) {
  TextTable table({"Time", "Against the captured kernel", "Outputs", "Variant"}, "rlll");
  for (const SweepRow& row : rows) table.add(cells_of(row));
  table.print(out, 0);
  for (const SweepRow& row : rows) {
    if (!row.error.empty()) print_wrapped(out, settings_of(row) + ": " + row.error, 0);
  }
  for (const std::string& rule : withdrawn_rules(rows))
    print_line(out, fmt::format("[{}] is withdrawn: no variant that follows it is faster.", rule));
  print_line(out, !rows.empty() && rows.front().is_right()
                      ? "The fastest variant whose outputs match: " + settings_of(rows.front())
                      : "No variant's outputs match. If they only add up in another order, give a --tolerance.");
}

}  // namespace warpscope::render
