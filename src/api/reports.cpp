#include "api/reports.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "api/sections.h"
#include "base/spelling.h"
#include "report/report.h"
#include "select/empty_selection.h"
#include "select/selector.h"
#include "view/pages.h"
#include "view/quantity.h"

namespace warpscope::api {
namespace {
// A process is known by its first launch too, since each of its collections has a report.
using CollectionIdentity = std::tuple<std::string, std::int64_t, std::optional<std::int64_t>, std::uint64_t>;

void check_not_seen_before(const Profile& part, const std::string& name, std::set<CollectionIdentity>& seen) {
  std::set<std::uint32_t> checked;
  for (const Launch& launch : part.launches) {
    if (!checked.insert(launch.process).second) continue;
    const ProcessInfo& process = part.processes[launch.process];
    if (seen.emplace(process.host, process.pid, process.rank, launch.timing.value_or(Timing{}).start_ns).second)
      continue;
    throw UsageError(fmt::format("{} holds process {}, which an earlier report holds too. Give each rank's report once",
                                 name, process.pid));
  }
}

// For the metrics that were asked for by name. The findings of a launch speak for those of its sections.
void warn_of_missing_values(const Analyzer& analyzer, Observer& observer) {
  const Profile& profile = analyzer.profile();
  for (const std::string& name : analyzer.typed_metrics()) {
    const std::optional<std::uint32_t> index = profile.find_metric(name);
    std::size_t missing = 0;
    double example = 0;
    for (const Launch& launch : profile.launches) {
      if (!index || launch.not_measured || *index >= launch.values.size()) continue;
      const double value = launch.values[*index];
      if (std::isfinite(value) && !is_impossible(name, value)) continue;
      ++missing;
      example = value;
    }
    if (missing == 0) continue;
    observer.warning(fmt::format(
        "{} is n/a for {} of {} launches: {}", name, missing, profile.launches.size(),
        std::isfinite(example) ? fmt::format("its parts are counted in different passes, and gave {:.1f}%", example)
                               : "the GPU gave no value"));
  }
}

void warn_of_gaps(const Analyzer& analyzer, const ShowOptions& options, Observer& observer) {
  const Profile& profile = analyzer.profile();
  for (const std::string& loss : view::losses_of(profile)) observer.warning(loss);
  for (const Section& section : analyzer.selection().sections) {
    if (section.own_text.empty() && std::ranges::count(profile.settings.sections, section.identifier) == 0) {
      observer.warning(fmt::format("The report was not collected with the section {}, so its values may be n/a",
                                   section.identifier));
    }
  }
  warn_of_missing_values(analyzer, observer);
  if (!options.names_missing_metrics || profile.metrics().empty()) return;
  std::vector<std::string> names;
  for (const MetricInfo& metric : profile.metrics()) names.push_back(metric.name);
  for (const std::string& name : analyzer.raw_metrics()) {
    if (profile.find_metric(name) || is_computed_metric(name)) continue;
    observer.warning(fmt::format("The report has no metric {}, so it is n/a. The nearest is {}", name,
                                 nearest_names(name, names, 1)[0]));
  }
}
}  // namespace
std::filesystem::path find_report(const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored)) return name;
  std::string ours = name;
  if (ours.ends_with(report::kForeignExtension)) ours.resize(ours.size() - report::kForeignExtension.size());
  ours += report::kExtension;
  return std::filesystem::exists(ours, ignored) ? ours : name;
}

Profile open_report(const std::string& name, const LaunchFilters& filters, Observer& observer) {
  const Selector selector(filters);
  Profile profile = report::read(find_report(name));
  for (const record::Notice& notice : profile.notices) observer.warning("When it was collected: " + notice.text);
  if (profile.launches.empty()) return profile;

  std::vector<Selector> selectors(profile.processes.size(), selector);
  const auto is_left_out = [&](const Launch& launch) {
    return !selectors[launch.process].select(profile.names_of(launch).mangled, launch.shape, launch.site);
  };
  // A step's figures are false without some of its launches, so what is left is shown as plain launches.
  if (std::erase_if(profile.launches, is_left_out) > 0) {
    profile.steps.clear();
    profile.trials.reset();
  }
  if (profile.launches.empty()) {
    std::vector<record::Tally> tallies;
    tallies.reserve(selectors.size());
    for (Selector& each : selectors) tallies.push_back(each.take_tally().value_or(record::Tally{}));
    observer.warning(explain_empty_selection(tallies, filters));
  }
  return profile;
}

void keep_top(Profile& profile, std::uint64_t most) {
  std::set<std::uint32_t> kernels;
  for (const Group& group : group_launches(profile, GroupBy::kKernel)) {
    if (kernels.size() < most) kernels.insert(group.typical->kernel);
    if (!kernels.contains(group.typical->kernel)) profile.settings.unlisted_ns += group.total_ns;
  }
  const auto is_left_out = [&](const Launch& launch) { return !kernels.contains(launch.kernel); };
  if (std::erase_if(profile.launches, is_left_out) > 0) profile.steps.clear();
}

std::filesystem::path save_report(const Profile& profile, const std::filesystem::path& path, IfTaken if_taken) {
  return report::write(profile, path, if_taken);
}

Profile merge_reports(const std::vector<std::string>& names, const LaunchFilters& filters, Observer& observer) {
  if (names.empty()) throw UsageError("merge needs reports. Run 'warpscope merge -o all run.*.wsrep'");
  Profile merged;
  std::set<CollectionIdentity> seen;
  std::set<std::string> gpu_names;
  std::set<std::vector<std::string>> section_lists;
  for (const std::string& name : names) {
    Profile part = open_report(name, filters, observer);
    check_not_seen_before(part, name, seen);
    if (merged.processes.empty()) {
      merged.settings = part.settings;
      merged.settings.unlisted_ns = 0;  // Appending adds it.
    }
    if ((part.settings.mode == Mode::kSample) != (merged.settings.mode == Mode::kSample)) {
      throw UsageError(name + ": samples cannot be merged with times. Merge reports of one kind");
    }
    for (const Gpu& gpu : part.gpus) gpu_names.insert(gpu.info.name);
    section_lists.insert(part.settings.sections);
    merged.append(std::move(part));
  }
  if (gpu_names.size() > 1)
    observer.warning("The reports come from different kinds of GPU, which may be why their times differ");
  if (section_lists.size() > 1) {
    observer.warning("The reports hold different metrics. Each launch keeps its own, and ranks are compared by time");
  }
  return merged;
}

Analyzer analyse(const Profile& profile, const ShowOptions& options, Observer& observer) {
  Analyzer analyzer(profile, selection_of(options, profile.settings));
  warn_of_gaps(analyzer, options, observer);
  return analyzer;
}

Diff diff(const Profile& before, const Profile& after, const ShowOptions& options, const std::vector<Pairing>& pairs) {
  const Analyzer first(before, selection_of(options, before.settings));
  if (&before == &after) return compare(first, first, pairs);
  return compare(first, Analyzer(after, selection_of(options, after.settings)), pairs);
}

Diff diff_with_captured(const Profile& captured, const Profile& swapped, const ShowOptions& options) {
  return diff(captured, swapped, options, {{captured.kernels().at(0).mangled, swapped.kernels().at(0).mangled}});
}

bool passes_gate(const Diff& diff, double limit, Observer& observer) {
  if (diff.peak_bytes) {
    const double growth = ratio(diff.peak_bytes->second, diff.peak_bytes->first) - 1;
    if (growth > limit)
      observer.error(
          fmt::format("the peak of memory is {} higher, which is beyond --fail-above", view::say_percent(growth)));
    if (diff.newly_out_of_memory) observer.error("the new run is out of memory");
    return growth <= limit && !diff.newly_out_of_memory;
  }
  const bool has_step_time = diff.step && diff.step->change;
  bool passes = has_step_time ||
                std::ranges::any_of(diff.kernels, [](const KernelDiff& kernel) { return kernel.change.has_value(); });
  if (!passes)
    observer.error("no kernel with a time matches between the reports, so --fail-above has nothing to judge");
  if (diff.different_spans) {
    observer.error("the reports hold different amounts of the program's work, so --fail-above cannot judge them");
    passes = false;
  }
  const auto judge = [&](const std::string& subject, const TimeChange& timed) {
    if (timed.outcome != Outcome::kSlower || timed.change.value_or(0) <= limit) return;
    observer.error(fmt::format("{} is {} slower, which is beyond --fail-above", subject,
                               view::say_percent(timed.change.value_or(0))));
    passes = false;
  };
  if (diff.step) judge("the step", *diff.step);
  if (diff.total) judge("the total", *diff.total);
  for (const KernelDiff& kernel : diff.kernels) judge(kernel.after.name, kernel);
  return passes;
}

}  // namespace warpscope::api
