#include "analysis/totals/groups.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/totals/call_tree.h"
#include "analysis/totals/kinds.h"

namespace warpscope {
namespace {

using Shape = std::pair<Dim3, Dim3>;

Shape shape_of(const Launch& launch) { return {launch.shape.grid, launch.shape.block}; }

using Kind = std::pair<std::uint32_t, Shape>;

Kind kind_of(const Launch* launch) { return {launch->kernel, shape_of(*launch)}; }

std::uint64_t samples_of(const Launch& launch) {
  return launch.site.origin == Origin::kSamples && launch.source && launch.source->samples
             ? launch.source->samples->total
             : 0;
}

const Launch* typical_of(std::vector<const Launch*> launches) {
  const auto is_measured = [](const Launch* launch) { return !launch->not_measured; };
  if (std::ranges::any_of(launches, is_measured)) std::erase_if(launches, std::not_fn(is_measured));
  std::map<Kind, std::uint64_t> times;
  for (const Launch* launch : launches) times[kind_of(launch)] += launch->gpu_time_ns();
  const auto heaviest = std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->first;
  std::erase_if(launches, [&](const Launch* launch) { return kind_of(launch) != heaviest; });
  const auto is_rough = [](const Launch* launch) { return launch->precision == Precision::kRough; };
  if (!std::ranges::all_of(launches, is_rough)) std::erase_if(launches, is_rough);
  std::ranges::stable_sort(launches, {},
                           [](const Launch* launch) { return std::pair(launch->duration_ns(), samples_of(*launch)); });
  return launches[launches.size() / 2];
}

// In order of their first launches. Kinds still have to be split by size.
std::vector<std::vector<const Launch*>> partition_launches(const Profile& profile, GroupBy by) {
  using Key = std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint64_t, Shape>;
  std::map<Key, std::size_t> places;
  std::vector<std::vector<const Launch*>> parts;
  for (const Launch& launch : profile.launches) {
    Key key;
    auto& [caller, gpu, kernel, code, shape] = key;
    if (groups_by_caller(by)) {
      caller = path_of(profile, launch, by).back();
    } else {
      kernel = launch.kernel;
      code = launch.site.origin == Origin::kSamples && launch.source ? launch.source->module : launch.variant.code;
    }
    if (by == GroupBy::kKind || by == GroupBy::kProcessKernelAndShape) shape = shape_of(launch);
    if (by == GroupBy::kProcessKernelAndShape) gpu = launch.gpu;
    const auto [place, is_new] = places.try_emplace(key, parts.size());
    if (is_new) parts.emplace_back();
    parts[place->second].push_back(&launch);
  }
  return parts;
}

}  // namespace

std::string nvtx_label(const LaunchSite& site) {
  if (site.nvtx.empty()) return "(no range)";
  const std::string& name = site.nvtx.back().name;
  return name.substr(0, std::min({name.find(", seq = "), name.find(", op_id = "), name.find(", sizes = ")}));
}

Times times_in_program(const std::vector<const Launch*>& launches) {
  Times times;
  double squares = 0;
  for (const Launch* launch : launches) {
    if (!launch->timing) continue;
    const auto deviation_ns = static_cast<double>(launch->deviation_ns);
    times.count += launch->stands_for;
    times.mean_ns += static_cast<double>(launch->gpu_time_ns());
    squares += static_cast<double>(launch->stands_for) *
               (launch->mean_time_ns() * launch->mean_time_ns() + deviation_ns * deviation_ns);
  }
  if (times.count == 0) return times;
  times.mean_ns /= static_cast<double>(times.count);
  times.deviation_ns =
      std::sqrt(std::max(0.0, squares / static_cast<double>(times.count) - times.mean_ns * times.mean_ns));
  return times;
}

std::vector<Group> group_launches(const Profile& profile, GroupBy by) {
  std::vector<std::vector<const Launch*>> parts = partition_launches(profile, by);
  if (by == GroupBy::kKind) {
    for (const std::vector<const Launch*>& alike : std::exchange(parts, {}))
      std::ranges::move(split_into_kinds(alike), std::back_inserter(parts));
  }

  std::vector<Group> groups;
  auto whole = static_cast<double>(profile.settings.unlisted_ns);
  for (std::vector<const Launch*>& part : parts) {
    const Launch* typical = typical_of(part);
    Group& group = groups.emplace_back(
        Group{groups_by_caller(by) ? path_of(profile, *typical, by).back() : profile.names_of(*typical).templated,
              std::move(part), typical});
    for (const Launch* launch : group.launches) {
      group.count += launch->stands_for;
      group.total_ns += launch->gpu_time_ns();
      group.samples += samples_of(*launch);
    }
    whole += static_cast<double>(group.total_ns + group.samples);
  }
  for (Group& group : groups) group.share = static_cast<double>(group.total_ns + group.samples) / std::max(whole, 1.0);
  std::ranges::stable_sort(groups, std::greater{}, &Group::share);
  return groups;
}

std::optional<Total> total_of(const Profile& profile, const Group& group, const std::string& metric) {
  const std::optional<std::uint32_t> index = profile.find_metric(metric);
  if (!index) return std::nullopt;
  struct Sum {
    double value = 0;
    double time_ns = 0;
  };
  struct OfKind {
    Sum good;
    Sum rough;
    double time_ns = 0;
  };
  std::map<Kind, OfKind> kinds;
  double firm_ns = 0;
  for (const Launch* launch : group.launches) {
    const auto time_ns = static_cast<double>(launch->gpu_time_ns());
    OfKind& kind = kinds[kind_of(launch)];
    kind.time_ns += time_ns;
    if (*index >= launch->values.size() || !std::isfinite(launch->values[*index])) continue;
    Sum& sum = launch->precision == Precision::kRough ? kind.rough : kind.good;
    sum.value += launch->values[*index] * (is_additive(metric) ? static_cast<double>(launch->stands_for) : time_ns);
    sum.time_ns += time_ns;
    firm_ns += launch->precision == Precision::kFirm ? time_ns : 0;
  }

  // A rough value is largely that of the launch's neighbours, so better ones of its kind stand in for it.
  Sum all;
  for (const auto& [key, kind] : kinds) {
    const Sum& best = kind.good.time_ns > 0 ? kind.good : kind.rough;
    if (best.time_ns == 0) continue;
    all.value += best.value * (kind.time_ns / best.time_ns);
    all.time_ns += kind.time_ns;
  }
  if (all.time_ns == 0) return std::nullopt;
  const auto total_ns = static_cast<double>(group.total_ns);
  return Total{is_additive(metric) ? all.value * (total_ns / all.time_ns) : all.value / all.time_ns,
               firm_ns < 0.95 * total_ns};
}

std::optional<Total> total_of(const Profile& profile, const Group& group, Metric metric) {
  for (const std::string& name : names_of(metric)) {
    if (const std::optional<Total> total = total_of(profile, group, name)) return total;
  }
  return std::nullopt;
}

std::vector<RowStatistics> statistics_of(const Analyzer& analyzer, const Group& group) {
  std::vector<RowStatistics> rows;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Launch* launch : group.launches) {
    for (const Table& table : analyzer.tables(analyzer.analyse(*launch))) {
      for (const Row& row : table.rows) {
        const auto [place, is_new] = places.try_emplace({table.title, row.label}, rows.size());
        if (is_new) rows.push_back({table.title, row.label, row.unit, HUGE_VAL, -HUGE_VAL});
        if (!row.value) continue;
        RowStatistics& each = rows[place->second];
        each.least = std::min(each.least, *row.value);
        each.most = std::max(each.most, *row.value);
        each.sum += *row.value;
        ++each.count;
      }
    }
  }
  return rows;
}

}  // namespace warpscope
