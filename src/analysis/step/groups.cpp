#include "analysis/step/groups.h"

#include <algorithm>
#include <cmath>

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
  std::ranges::stable_sort(launches, {},
                           [](const Launch* launch) { return std::pair(launch->duration_ns(), samples_of(*launch)); });
  return launches[launches.size() / 2];
}

}  // namespace

std::string nvtx_label(const LaunchSite& site) {
  if (site.nvtx.empty()) return "(no range)";
  const std::string& name = site.nvtx.back().name;
  return name.substr(0, std::min({name.find(", seq = "), name.find(", op_id = "), name.find(", sizes = ")}));
}

std::vector<Group> group_launches(const Profile& profile, GroupBy by) {
  using Key = std::tuple<std::uint32_t, std::uint32_t, ModuleId, Shape, std::string>;
  std::map<Key, std::size_t> places;
  std::vector<Group> groups;
  auto whole = static_cast<double>(profile.settings.unlisted_ns);
  for (const Launch& launch : profile.launches) {
    const bool by_shape = by == GroupBy::kKernelAndShape || by == GroupBy::kProcessKernelAndShape;
    // Two cubins can hold different kernels of one name.
    const Key key = by == GroupBy::kNvtx
                        ? Key{0, 0, 0, {}, nvtx_label(launch.site)}
                        : Key{by == GroupBy::kProcessKernelAndShape ? launch.gpu : 0, launch.kernel,
                              launch.site.origin == Origin::kSamples && launch.source ? launch.source->module : 0,
                              by_shape ? shape_of(launch) : Shape{}, ""};
    const auto [place, is_new] = places.try_emplace(key, groups.size());
    if (is_new) groups.push_back({by == GroupBy::kNvtx ? std::get<4>(key) : profile.names_of(launch).templated});
    Group& group = groups[place->second];
    group.launches.push_back(&launch);
    group.count += launch.stands_for;
    group.total_ns += launch.gpu_time_ns();
    group.samples += samples_of(launch);
    whole += static_cast<double>(launch.gpu_time_ns() + samples_of(launch));
  }
  for (Group& group : groups) {
    group.typical = typical_of(group.launches);
    group.share = static_cast<double>(group.total_ns + group.samples) / std::max(whole, 1.0);
  }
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
