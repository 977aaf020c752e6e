#include "api/metrics.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "api/sections.h"
#include "base/pattern.h"
#include "nvidia/cupti/metric_selection.h"
#include "nvidia/machine.h"

namespace warpscope::api {

std::vector<std::string> known_chips() { return nvidia::MetricCatalog::chips(); }

std::string find_chip(const std::string& name, Observer& observer) {
  const std::vector<std::string> chips = known_chips();
  if (!name.empty()) {
    std::string chip = boost::to_upper_copy(name);
    if (std::ranges::count(chips, chip) > 0) return chip;
    throw UsageError(fmt::format("--chip: '{}' is not known. Choose from {}", chip, fmt::join(chips, ", ")));
  }
  try {
    return nvidia::chip_of_first_gpu();
  } catch (const Error&) {
    observer.status("There is no GPU to ask, so these are GH100's metrics. Name another chip with --chip");
    return "GH100";
  }
}

std::set<std::string> list_metrics(const RunOptions& options, const std::optional<std::string>& chip) {
  const std::vector<Section> sections = sections_to_collect(options);
  const MetricRequest request = request_for(sections, options.collect.metrics);
  std::set<std::string> names(request.timed.begin(), request.timed.end());
  for (const Section& section : sections) {
    for (const RowSpec& row : section.rows) {
      std::ranges::copy_if(row.value.plain_metric(), std::inserter(names, names.end()), is_computed_metric);
    }
  }
  if (chip) {
    const auto selection = nvidia::select_metrics(nvidia::MetricCatalog(*chip), request);
    names.insert(selection.metrics.begin(), selection.metrics.end());
  } else {
    names.insert(request.typed.begin(), request.typed.end());
    for (const std::vector<std::string>& alternatives : request.wanted) names.insert(alternatives.front());
  }
  return names;
}

std::vector<MetricDescription> describe_metrics(const std::string& chip, const std::vector<std::string>& wanted) {
  const nvidia::MetricCatalog catalog(chip);
  const std::vector<Pattern> patterns = compile_patterns(wanted, "--metrics");
  std::vector<MetricDescription> found;
  for (const nvidia::BaseMetric& base : catalog.base_metrics()) {
    for (const std::string& suffix : catalog.suffixes(base.name)) {
      const std::string whole = base.name + suffix;
      if (!wanted.empty() && !any_matches(patterns, base.name) && !any_matches(patterns, whole)) continue;
      found.push_back({wanted.empty() ? base.name : whole, base.type, catalog.unit(whole), catalog.description(whole)});
      if (wanted.empty()) break;
    }
  }
  for (const std::string& entry : wanted) {
    if (entry.starts_with("regex:") || !nvidia::expand_metric(catalog, entry).empty()) continue;
    throw UsageError(fmt::format("--metrics: {} has no metric {}. Did you mean {}?", chip, entry,
                                 nvidia::nearest_metric(catalog, entry)));
  }
  return found;
}

void check_some_chip_has_one_of(const std::vector<std::string>& metrics) {
  if (metrics.empty()) return;
  std::vector<std::string> chips;
  try {
    chips = known_chips();
  } catch (const Error&) {
    return;  // The program may bring its own CUPTI.
  }
  // Each catalog takes time to open, so the likeliest chips go first.
  std::stable_partition(chips.begin(), chips.end(), [](const std::string& chip) { return chip.starts_with("GH"); });
  for (const std::string& chip : chips) {
    const nvidia::MetricCatalog catalog(chip);
    const auto is_known = [&](const std::string& entry) { return !nvidia::expand_metric(catalog, entry).empty(); };
    if (std::ranges::any_of(metrics, is_known)) return;
  }
  throw UsageError(fmt::format("--metrics: no GPU has the metric {}. Did you mean {}? --query-metrics lists them",
                               metrics[0], nvidia::nearest_metric(nvidia::MetricCatalog(chips.at(0)), metrics[0])));
}

}  // namespace warpscope::api
