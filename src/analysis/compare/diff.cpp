#include "analysis/compare/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/step/groups.h"
#include "base/spelling.h"

namespace warpscope {
namespace {

// The most comparable first: replays from a cold cache, the counters' own duration, the time in the program.
enum class Basis : std::uint8_t { kRepeats, kMeasured, kInProgram };

std::vector<double> times_of(const Profile& profile, const Group& group, Basis basis) {
  std::vector<double> times;
  for (const Launch* launch : group.launches) {
    if (basis == Basis::kRepeats) {
      // Launches in long windows are not repeated, and the rest need not be typical of them.
      if (launch->repeats_ns.empty() && !launch->not_measured) return {};
      times.insert(times.end(), launch->repeats_ns.begin(), launch->repeats_ns.end());
    } else if (const auto time = LaunchView(
                   profile, *launch)[basis == Basis::kMeasured ? Metric::kDuration : Metric::kDurationInProgram]) {
      times.push_back(*time);
    }
  }
  std::ranges::sort(times);
  return times;
}

// Launches of one kernel and shape may do different amounts of work, so their spread is that of the middle half.
// The least spread covers what differs between two runs of a program: clocks, placement and the timer's step.
void set_times(KernelDiff::Side& side, const std::vector<double>& sorted) {
  constexpr double kLeastSpread = 0.01;
  constexpr double kLeastSpreadNs = 250;
  const std::size_t count = sorted.size();
  side.time_ns = sorted[count / 2];
  const double seen = (sorted[count - 1 - count / 4] - sorted[count / 4]) / 2;
  side.spread_ns = std::max({seen, (count == 1 ? 2 : 1) * kLeastSpread * side.time_ns, kLeastSpreadNs});
}

std::vector<KernelDiff::Change> changed_metrics(const std::vector<Table>& before, const std::vector<Table>& after) {
  constexpr double kLeastChange = 0.05;
  constexpr double kLeastPoints = 2;
  std::vector<KernelDiff::Change> changed;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Table& table : before) {
    const auto other = std::ranges::find(after, table.title, &Table::title);
    if (other == after.end()) continue;
    for (const Row& row : table.rows) {
      const auto twin = std::ranges::find(other->rows, row.label, &Row::label);
      if (twin == other->rows.end() || !row.value || !twin->value) continue;
      const double step = std::abs(*twin->value - *row.value);
      if (step <= kLeastChange * std::abs(*row.value) || (row.unit == "%" && step < kLeastPoints) || step < 0.1)
        continue;
      if (seen.emplace(row.label, row.unit).second) changed.push_back({row.label, row.unit, *row.value, *twin->value});
    }
  }
  return changed;
}

std::vector<std::string> rules_only_in(const Advice& one, const Advice& other) {
  std::vector<std::string> rules;
  for (const Finding& finding : one.findings) {
    if (finding.rank != Rank::kCaveat && std::ranges::count(other.findings, finding.rule, &Finding::rule) == 0 &&
        std::ranges::count(rules, finding.rule) == 0) {
      rules.push_back(finding.rule);
    }
  }
  return rules;
}

KernelDiff::Outcome outcome_of(const KernelDiff::Side& before, const KernelDiff::Side& after) {
  if (std::abs(after.time_ns - before.time_ns) <= before.spread_ns + after.spread_ns)
    return KernelDiff::Outcome::kWithinSpread;
  return after.time_ns > before.time_ns ? KernelDiff::Outcome::kSlower : KernelDiff::Outcome::kFaster;
}

bool collected_alike(const Profile& before, const Profile& after) {
  return before.settings.sections == after.settings.sections;
}

KernelDiff compare_groups(const Analyzer& before, const Group& old_group, const Analyzer& after, const Group& new_group,
                          KernelDiff::Match matched_by) {
  const Analysis old_one = before.analyse(*old_group.typical);
  const Analysis new_one = after.analyse(*new_group.typical);
  KernelDiff diff{{old_group.name, describe(old_group.typical->shape), old_group.count, 0, 0, old_one.advice.verdict},
                  {new_group.name, describe(new_group.typical->shape), new_group.count, 0, 0, new_one.advice.verdict},
                  matched_by};
  const bool same_cache = before.profile().settings.evict_cache == after.profile().settings.evict_cache;
  for (const Basis basis : {Basis::kRepeats, Basis::kMeasured, Basis::kInProgram}) {
    const std::vector<double> old_times = times_of(before.profile(), old_group, basis);
    const std::vector<double> new_times = times_of(after.profile(), new_group, basis);
    if (old_times.empty() || new_times.empty() || (basis != Basis::kInProgram && !same_cache)) continue;
    set_times(diff.before, old_times);
    set_times(diff.after, new_times);
    diff.change = diff.after.time_ns / std::max(diff.before.time_ns, 1.0) - 1;
    diff.outcome = outcome_of(diff.before, diff.after);
    break;
  }
  diff.metrics = changed_metrics(before.tables(old_one), after.tables(new_one));
  // A finding that one report had no data for has not come or gone.
  if (collected_alike(before.profile(), after.profile()) &&
      old_group.typical->not_measured.code == new_group.typical->not_measured.code) {
    diff.findings_gone = rules_only_in(old_one.advice, new_one.advice);
    diff.findings_new = rules_only_in(new_one.advice, old_one.advice);
  }
  return diff;
}

// The groups of one report, largest first, each of which is matched at most once.
class Unmatched {
 public:
  explicit Unmatched(const Profile& profile)
      : profile_(profile), groups_(group_launches(profile, GroupBy::kKernelAndShape)) {}

  [[nodiscard]] const Group& named(const std::string& name) const {
    const auto found = std::ranges::find_if(groups_, [&](const Group& group) {
      const KernelNames& names = profile_.names_of(*group.typical);
      return name == names.templated || name == names.function || name == names.mangled || name == names.demangled;
    });
    if (found != groups_.end()) return *found;
    std::vector<std::string> names;
    for (const Group& group : groups_) names.push_back(group.name);
    throw UsageError(fmt::format("--pair: there is no kernel '{}'. The nearest are: {}", name,
                                 fmt::join(nearest_names(name, names, 3), ", ")));
  }
  [[nodiscard]] std::vector<const Group*> left() const {
    std::vector<const Group*> left;
    for (const Group& group : groups_) {
      if (!taken_.contains(&group)) left.push_back(&group);
    }
    return left;
  }
  [[nodiscard]] std::string key_of(const Group& group, bool with_shape) const {
    return with_shape ? profile_.names_of(*group.typical).demangled + describe(group.typical->shape) : group.name;
  }
  const Group& take(const Group& group) { return **taken_.insert(&group).first; }

 private:
  const Profile& profile_;
  std::vector<Group> groups_;
  std::set<const Group*> taken_;
};

Diff compare_settings(const Profile& before, const Profile& after) {
  Diff diff;
  if (!before.gpus.empty() && !after.gpus.empty() && before.gpus[0].info.name != after.gpus[0].info.name) {
    diff.different_gpus = {before.gpus[0].info.name, after.gpus[0].info.name};
  }
  diff.different_metrics =
      !collected_alike(before, after) || before.settings.typed_metrics != after.settings.typed_metrics;
  diff.different_cache_control = before.settings.evict_cache != after.settings.evict_cache;
  return diff;
}

}  // namespace

Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs) {
  using enum KernelDiff::Match;
  Diff diff = compare_settings(before.profile(), after.profile());
  Unmatched old_groups(before.profile());
  Unmatched new_groups(after.profile());
  const auto match = [&](const Group& old_group, const Group& new_group, KernelDiff::Match by) {
    diff.kernels.push_back(compare_groups(before, old_groups.take(old_group), after, new_groups.take(new_group), by));
  };
  for (const auto& [old_name, new_name] : pairs) match(old_groups.named(old_name), new_groups.named(new_name), kPair);
  if (&before != &after) {
    for (const bool with_shape : {true, false}) {
      std::multimap<std::string, const Group*> offered;
      for (const Group* group : new_groups.left()) offered.emplace(new_groups.key_of(*group, with_shape), group);
      for (const Group* group : old_groups.left()) {
        const auto [twin, end] = offered.equal_range(old_groups.key_of(*group, with_shape));
        if (twin != end) match(*group, *offered.extract(twin).mapped(), with_shape ? kNameAndShape : kName);
      }
    }
    for (const Group* group : old_groups.left())
      diff.only_before.push_back(group->name + " " + describe(group->typical->shape));
    for (const Group* group : new_groups.left())
      diff.only_after.push_back(group->name + " " + describe(group->typical->shape));
  }
  std::ranges::stable_sort(diff.kernels, std::greater{}, [](const KernelDiff& each) {
    return std::pair(each.is_real(),
                     std::abs(each.after.time_ns - each.before.time_ns) * static_cast<double>(each.after.launches));
  });
  return diff;
}

}  // namespace warpscope
