#include "model/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace warpscope {
namespace {

constexpr std::array<std::string_view, 10> kModeNames = {"kernel", "application", "step",   "range",   "app-range",
                                                         "survey", "sample",      "advise", "capture", "memory"};

void add_new(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& entry : more) {
    if (std::ranges::count(list, entry) == 0) list.push_back(entry);
  }
}

std::vector<double> rearranged(const std::vector<double>& values, const std::vector<std::uint32_t>& places) {
  std::vector<double> moved;
  moved.reserve(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (moved.size() <= places[index]) moved.resize(places[index] + 1, NAN);
    moved[places[index]] = values[index];
  }
  return moved;
}

}  // namespace

std::optional<std::uint32_t> Profile::find_metric(const std::string& name) const {
  const auto found = metric_index_.find(name);
  return found == metric_index_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t Profile::add_kernel(const std::string& mangled, const std::string& binary) {
  const auto [entry, is_new] = kernel_index_.try_emplace(mangled, kernels_.size());
  if (is_new) kernels_.emplace_back(mangled);
  if (!binary.empty()) kernels_[entry->second].binary = binary;
  return entry->second;
}

std::uint32_t Profile::add_metric(const MetricInfo& metric) {
  const auto [entry, is_new] = metric_index_.try_emplace(metric.name, metrics_.size());
  if (is_new) metrics_.push_back(metric);
  return entry->second;
}

bool Profile::add_notice(const record::Notice& notice) {
  if (std::ranges::count(notices, notice.text, &record::Notice::text) > 0) return false;
  notices.push_back(notice);
  return true;
}

const Framework* Profile::framework_at(const CallSite& site) const {
  const Framework* found = framework_calling({}, site);
  for (auto kernel = kernels_.begin(); found == nullptr && kernel != kernels_.end(); ++kernel)
    found = framework_calling(*kernel, {});
  for (auto other = call_sites.begin(); found == nullptr && other != call_sites.end(); ++other)
    found = framework_calling({}, *other);
  return found;
}

const Launch* Profile::find_launch(LaunchId id) const {
  const auto found = std::ranges::lower_bound(launches, id, {}, &Launch::id);
  return found != launches.end() && found->id == id ? &*found : nullptr;
}

const std::string& Profile::selecting_name(const Launch& launch) const {
  // A longer name would bury the command that it is in, so it is used only if other instances may have gone unseen.
  constexpr std::size_t kLongestHandyName = 48;
  const KernelNames& names = names_of(launch);
  return settings.filters_by_name || names.templated.size() <= kLongestHandyName ? names.templated : names.function;
}

void Profile::count_namesakes() {
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint64_t> seen;
  for (Launch& launch : launches) {
    const KernelNames& names = names_of(launch);
    launch.earlier_namesakes = seen[{launch.process, selecting_name(launch)}];
    ++seen[{launch.process, names.function}];
    if (names.templated != names.function) ++seen[{launch.process, names.templated}];
  }
}

void Profile::append(Profile other) {
  std::vector<std::uint32_t> kernel_places;
  std::vector<std::uint32_t> metric_places;
  for (const KernelNames& kernel : other.kernels_) kernel_places.push_back(add_kernel(kernel.mangled, kernel.binary));
  for (const MetricInfo& metric : other.metrics_) metric_places.push_back(add_metric(metric));
  const auto first_process = static_cast<std::uint32_t>(processes.size());
  const auto moved_site = [first = static_cast<CallSiteId>(call_sites.size() - 1)](CallSiteId& site) {
    site += site != 0 ? first : 0;
  };
  std::map<LaunchId, LaunchId> new_ids;
  std::set<LaunchId> stand_ins;
  for (const Launch& launch : other.launches) {
    if (launch.stand_in) stand_ins.insert(*launch.stand_in);
  }
  const std::size_t first_launch = launches.size();
  for (Launch& launch : other.launches) {
    const LaunchId old_id = std::exchange(launch.id, launches.empty() ? 0 : launches.back().id + 1);
    if (!other.steps.empty() || stand_ins.contains(old_id)) new_ids[old_id] = launch.id;
    moved_site(launch.site.call_site);
    launch.process += first_process;
    launch.gpu += static_cast<std::uint32_t>(gpus.size());
    launch.kernel = kernel_places[launch.kernel];
    launch.values = rearranged(launch.values, metric_places);
    launches.push_back(std::move(launch));
  }
  for (Launch& launch : std::span(launches).subspan(first_launch)) {
    if (!launch.stand_in) continue;
    // A filter may have left the stand-in out.
    const auto moved = new_ids.find(*launch.stand_in);
    launch.stand_in = moved != new_ids.end() ? std::optional(moved->second) : std::nullopt;
  }
  for (Step& step : other.steps) {
    step.gpu += static_cast<std::uint32_t>(gpus.size());
    step.change_each_site(moved_site);
    for (StepCall& call : step.calls) call.launch = new_ids.contains(call.launch) ? new_ids.at(call.launch) : kNoLaunch;
    steps.push_back(std::move(step));
  }
  std::ranges::move(other.call_sites.begin() + 1, other.call_sites.end(), std::back_inserter(call_sites));
  for (Gpu& gpu : other.gpus) {
    for (TimelineEvent& event : gpu.events) moved_site(event.call_site);
    if (gpu.memory) gpu.memory->change_each_site(moved_site);
    gpus.emplace_back(std::move(gpu)).process += first_process;
  }
  std::ranges::move(other.processes, std::back_inserter(processes));

  settings.unlisted_ns += other.settings.unlisted_ns;
  add_new(settings.sections, other.settings.sections);
  add_new(settings.own_sections, other.settings.own_sections);
  add_new(settings.typed_metrics, other.settings.typed_metrics);
  for (const auto& [entry, names] : other.expansions) add_new(expansions[entry], names);
  for (auto& [id, module] : other.modules) {
    if (const auto [kept, is_new] = modules.try_emplace(id); is_new) {
      kept->second = std::move(module);
    } else {
      kept->second.functions.merge(module.functions);
    }
  }
  sources.merge(other.sources);
  may_share_sources = may_share_sources || other.may_share_sources;
  for (const auto& [what, count] : other.lost) lost[what] += count;
  for (const record::Notice& notice : other.notices) add_notice(notice);
}

std::string_view name_of(Mode mode) { return kModeNames.at(static_cast<std::size_t>(mode)); }

std::optional<Mode> mode_named(std::string_view name) {
  const auto* const found = std::ranges::find(kModeNames, name);
  return found == kModeNames.end() ? std::nullopt : std::optional(static_cast<Mode>(found - kModeNames.begin()));
}

}  // namespace warpscope
