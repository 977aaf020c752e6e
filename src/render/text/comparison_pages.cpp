#include "render/text/comparison_pages.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/text/plain_text.h"
#include "view/comparisons.h"
#include "view/findings.h"  // Words for verdicts.
#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

void print_changes(std::ostream& out, const KernelDiff& kernel) {
  out << '\n' << printable(title_of(kernel) + " " + kernel.after.shape) << '\n';
  if (!words_of(kernel.before.verdict).empty())
    out << "  Before: " << printable(words_of(kernel.before.verdict)) << '\n';
  if (!words_of(kernel.after.verdict).empty()) out << "  After:  " << printable(words_of(kernel.after.verdict)) << '\n';
  if (!kernel.findings_gone.empty()) out << fmt::format("  Findings gone: {}\n", fmt::join(kernel.findings_gone, ", "));
  if (!kernel.findings_new.empty()) out << fmt::format("  New findings: {}\n", fmt::join(kernel.findings_new, ", "));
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
  const RankComparison comparison = compare_ranks(profile);
  for (const bool collective : {false, true}) {
    if (std::ranges::count(comparison.kernels, collective, &RankComparison::Kernel::collective) == 0) continue;
    out << (collective ? "Collectives: their time includes waiting, so the straggler has the shortest\n"
                       : "Compute kernels: each rank's total time\n");
    TextTable table({"Kernel", "Ranks", "Least", "Median", "Most", "Spread", collective ? "Last to arrive" : "Slowest"},
                    "lrrrrrl");
    for (const RankComparison::Kernel& kernel : comparison.kernels) {
      if (kernel.collective != collective) continue;
      table.add({shortened(kernel.name, kNameWidth), std::to_string(kernel.ranks), say_time(kernel.least_ns),
                 say_time(kernel.median_ns), say_time(kernel.most_ns),
                 say_percent(ratio(kernel.most_ns - kernel.least_ns, kernel.median_ns)),
                 kernel.ranks > 1 ? label_of(profile.processes[kernel.straggler]) : ""});
    }
    table.print(out, 2);
  }
  out << printable(conclusion_of(profile, comparison)) << '\n';
}

void print_diff(std::ostream& out, const Diff& diff) {
  for (const std::string& note : notes_of(diff)) out << "Note: " << printable(note) << ".\n";
  TextTable table({"Kernel", "Launches", "Old", "New", "Change", "Result", "Matched by"}, "lrrrrll");
  for (const KernelDiff& kernel : diff.kernels) {
    table.add({shortened(title_of(kernel), kNameWidth),
               kernel.before.launches == kernel.after.launches
                   ? std::to_string(kernel.after.launches)
                   : fmt::format("{} -> {}", kernel.before.launches, kernel.after.launches),
               time_of(kernel.before), time_of(kernel.after),
               kernel.change ? fmt::format("{:+.1f}%", 100 * *kernel.change) : "n/a",
               std::string(words_of(kernel.outcome)), std::string(words_of(kernel.matched_by))});
  }
  if (diff.kernels.empty()) {
    out << "No kernel matches. Pair them with --pair OLD=NEW.\n";
  } else {
    table.print(out, 0);
  }
  for (const std::string& name : diff.only_before) out << "Only in the old report: " << printable(name) << '\n';
  for (const std::string& name : diff.only_after) out << "Only in the new report: " << printable(name) << '\n';
  for (const KernelDiff& kernel : diff.kernels) {
    if (deserves_details(kernel)) print_changes(out, kernel);
  }
}

}  // namespace warpscope::render
