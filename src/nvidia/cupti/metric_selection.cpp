#include "nvidia/cupti/metric_selection.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/pattern.h"
#include "base/spelling.h"
#include "model/metrics.h"
#include "nvidia/cupti/cheap_pass.h"

namespace warpscope::nvidia {
namespace {

constexpr std::string_view kBreakdown = "breakdown:";

std::vector<std::string> roll_ups(const MetricCatalog& catalog, const std::string& base) {
  std::vector<std::string> names;
  for (const std::string& suffix : catalog.suffixes(base)) {
    if (suffix.rfind('.') == 0) names.push_back(base + suffix);
  }
  if (!names.empty()) return names;
  for (const std::string& suffix : catalog.suffixes(base)) {  // A throughput has no value without a second suffix.
    if (suffix.ends_with(".pct_of_peak_sustained_elapsed")) names.push_back(base + suffix);
  }
  return names;
}

std::vector<std::string> expand_regex(const MetricCatalog& catalog, const std::string& entry) {
  const Pattern pattern(entry, "--metrics", Pattern::Extent::kWhole);
  std::vector<std::string> names;
  for (const BaseMetric& base : catalog.base_metrics()) {
    if (pattern.matches(base.name)) {
      std::ranges::move(roll_ups(catalog, base.name), std::back_inserter(names));
      continue;
    }
    for (const std::string& suffix : catalog.suffixes(base.name)) {
      if (pattern.matches(base.name + suffix)) names.push_back(base.name + suffix);
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> expand_metric(const MetricCatalog& catalog, const std::string& entry) {
  if (entry.starts_with("regex:")) return expand_regex(catalog, entry);
  if (entry.starts_with(kBreakdown)) {
    const std::string throughput = entry.substr(kBreakdown.size());
    return catalog.breakdown(catalog.has(throughput) ? throughput : throughput + ".avg.pct_of_peak_sustained_elapsed");
  }
  return catalog.has(entry) ? std::vector{entry} : roll_ups(catalog, entry);
}

std::string nearest_metric(const MetricCatalog& catalog, const std::string& entry) {
  const std::string name = entry.substr(entry.find(':') + 1);
  std::vector<std::string> bases;
  for (BaseMetric& base : catalog.base_metrics()) bases.push_back(std::move(base.name));
  std::string base = nearest_names(name.substr(0, name.find('.')), bases, 1).at(0);
  if (name.find('.') == std::string::npos) return base;
  return base + nearest_names(name.substr(name.find('.')), catalog.suffixes(base), 1).at(0);
}

MetricSelection select_metrics(const MetricCatalog& catalog, const MetricRequest& request) {
  MetricSelection selection;
  std::set<std::string> chosen;
  const auto add = [&](const std::string& entry) {
    const std::vector<std::string> names = expand_metric(catalog, entry);
    for (const std::string& name : names) {
      if (chosen.insert(name).second) selection.metrics.push_back(name);
    }
    if (!names.empty() && names.front() != entry) selection.expansions[entry] = names;
    return !names.empty();
  };
  for (const std::vector<std::string>& alternatives : request.wanted)
    std::ignore = std::ranges::any_of(alternatives, add);
  for (const std::string& entry : request.typed) {
    if (!add(entry)) selection.lacking.push_back(entry);
  }
  return selection;
}

std::vector<CounterConfig> configure_groups(const MetricCatalog& catalog, const std::vector<std::string>& metrics) {
  std::vector<CounterConfig> configs;
  for (const bool device_level : {false, true}) {
    std::vector<std::string> group;
    std::ranges::copy_if(metrics, std::back_inserter(group),
                         [&](const std::string& metric) { return is_device_level(metric) == device_level; });
    if (group.empty()) continue;
    configs.push_back(catalog.configure(std::move(group)));
    if (!device_level) prefer_cheap_counters(catalog, configs.back());
  }
  return configs;
}

CounterConfig configure_one_pass(const MetricCatalog& catalog, std::vector<std::string> metrics) {
  std::erase_if(metrics, [&](const std::string& name) { return !catalog.has(name); });
  const auto fits = [&](const std::vector<std::string>& some) {
    return !some.empty() && catalog.configure(some).passes == 1;
  };
  if (fits(metrics)) return catalog.configure(metrics);
  std::vector<std::string> kept;
  for (const std::string& name : metrics) {
    kept.push_back(name);
    if (!fits(kept)) kept.pop_back();
  }
  if (kept.empty()) throw Error("this GPU cannot sample these counters on a timer");
  return catalog.configure(kept);
}

}  // namespace warpscope::nvidia
