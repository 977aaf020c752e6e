#include "render/text/comparisons.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/ranks.h"
#include "analysis/quantity.h"
#include "render/text/plain_text.h"

namespace warpscope::render {
namespace {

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
  if (diff.kernels.empty()) {
    out << "No kernel matches. Pair them with --pair OLD=NEW.\n";
  } else {
    table.print(out, 0);
  }
  for (const std::string& name : diff.only_before) out << "Only in the old report: " << printable(name) << '\n';
  for (const std::string& name : diff.only_after) out << "Only in the new report: " << printable(name) << '\n';
  for (const KernelDiff& kernel : diff.kernels) {
    if (kernel.is_real || kernel.matched_by == "pair" || !kernel.findings_gone.empty() || !kernel.findings_new.empty())
      print_changes(out, kernel);
  }
}

}  // namespace warpscope::render
