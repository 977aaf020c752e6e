#include "analysis/compare/matching.h"

#include <fmt/format.h>

#include "base/spelling.h"

namespace warpscope {
namespace {
// The kinds of one name and shape.
struct Family {
  std::vector<Group> kinds;
  std::uint64_t count = 0;
  std::uint64_t total_ns = 0;
  bool is_matched = false;

  [[nodiscard]] const Launch& launch() const { return *kinds.front().typical; }
};

// By demangled name, then by shape.
using Families = std::map<std::string, std::map<std::string, Family>>;

Families families_of(const Profile& profile) {
  Families families;
  for (Group& kind : group_launches(profile, GroupBy::kKind)) {
    Family& family = families[profile.names_of(*kind.typical).demangled][describe(kind.typical->shape)];
    family.count += kind.count;
    family.total_ns += kind.total_ns;
    family.kinds.push_back(std::move(kind));
  }
  return families;
}

Family& family_named(const Profile& profile, Families& families, const std::string& name) {
  Family* largest = nullptr;
  std::vector<std::string> known;
  for (auto& [demangled, by_shape] : families) {
    const KernelNames& names = profile.names_of(by_shape.begin()->second.launch());
    known.push_back(names.templated);
    if (name != names.templated && name != names.function && name != names.mangled && name != demangled) continue;
    for (auto& [shape, family] : by_shape) {
      if (largest == nullptr || family.total_ns > largest->total_ns) largest = &family;
    }
  }
  if (largest != nullptr) return *largest;
  throw UsageError(fmt::format("--pair: there is no kernel '{}'. The nearest are: {}", name,
                               fmt::join(nearest_names(name, known, 3), ", ")));
}

Group joined(std::span<const Group> kinds) {
  Group all = *std::ranges::max_element(kinds, {}, &Group::total_ns);
  all = {all.name, {}, all.typical};
  for (const Group& kind : kinds) {
    all.launches.insert(all.launches.end(), kind.launches.begin(), kind.launches.end());
    all.count += kind.count;
    all.total_ns += kind.total_ns;
  }
  return all;
}

// Two runs may cut the same launches into clusters differently. With both in order of time, only the cuts that both
// make at the same share of their launches are kept.
void match_in_order_of_time(std::vector<Group> before, std::vector<Group> after, Match::By by,
                            std::vector<Match>& into) {
  const auto cuts_of = [](std::vector<Group>& kinds) {
    std::ranges::stable_sort(kinds, {}, [](const Group& kind) { return ratio(kind.total_ns, kind.count); });
    std::vector<std::uint64_t> cuts;
    cuts.reserve(kinds.size());
    for (const Group& kind : kinds) cuts.push_back((cuts.empty() ? 0 : cuts.back()) + kind.count);
    return cuts;
  };
  const std::vector<std::uint64_t> old_cuts = cuts_of(before);
  const std::vector<std::uint64_t> new_cuts = cuts_of(after);
  std::size_t old_first = 0;
  std::size_t new_first = 0;
  for (std::size_t old_last = 0; old_last < before.size(); ++old_last) {
    const auto is_same_share = [&](std::uint64_t cut) {
      return cut * old_cuts.back() == old_cuts[old_last] * new_cuts.back();
    };
    const auto cut = std::ranges::find_if(new_cuts, is_same_share);
    if (cut == new_cuts.end()) continue;
    const auto new_end = static_cast<std::size_t>(cut - new_cuts.begin()) + 1;
    if (new_end <= new_first) continue;
    into.push_back({joined(std::span(before).subspan(old_first, old_last + 1 - old_first)),
                    joined(std::span(after).subspan(new_first, new_end - new_first)), by});
    old_first = old_last + 1;
    new_first = new_end;
  }
}

// Nothing for a kind whose launches differ in their arguments.
std::optional<Variant> variant_of_kind(const Group& kind) {
  const Variant& first = kind.launches.front()->variant;
  const bool is_uniform =
      std::ranges::all_of(kind.launches, [&](const Launch* launch) { return launch->variant == first; });
  return is_uniform ? std::optional(first) : std::nullopt;
}

void match_families(Family& before, Family& after, Match::By by, std::vector<Match>& into) {
  before.is_matched = after.is_matched = true;
  std::map<std::optional<Variant>, std::pair<std::vector<Group>, std::vector<Group>>> by_variant;
  for (const Group& kind : before.kinds) by_variant[variant_of_kind(kind)].first.push_back(kind);
  for (const Group& kind : after.kinds) by_variant[variant_of_kind(kind)].second.push_back(kind);
  // An edit changes a kernel's code, so variants count only if both sides have the same ones.
  const bool has_same_variants = std::ranges::none_of(
      by_variant, [](const auto& entry) { return entry.second.first.empty() || entry.second.second.empty(); });
  if (!has_same_variants) by_variant = {{std::nullopt, {before.kinds, after.kinds}}};
  for (auto& [variant, kinds] : by_variant)
    match_in_order_of_time(std::move(kinds.first), std::move(kinds.second), by, into);
}

// How many times larger one is than the other: in threads or in time, whichever is less. Tuning changes one of these a
// lot. A generic kernel, such as a fill, that has been put to another use differs in both.
double unlikeness(const Family& before, const Family& after) {
  const auto factor = [](double one, double other) {
    return std::max(one, other) / std::max(std::min(one, other), 1.0);
  };
  const auto threads = [](const Family& family) {
    return static_cast<double>(family.launch().shape.grid.volume() * family.launch().shape.block.volume());
  };
  return std::min(factor(threads(before), threads(after)),
                  factor(ratio(before.total_ns, before.count), ratio(after.total_ns, after.count)));
}

void match_namesakes(std::map<std::string, Family>& before, std::map<std::string, Family>& after,
                     std::vector<Match>& into) {
  constexpr double kMostUnlike = 8;
  for (auto& [shape, family] : before) {
    const auto twin = after.find(shape);
    if (twin != after.end() && !family.is_matched && !twin->second.is_matched)
      match_families(family, twin->second, Match::By::kNameAndShape, into);
  }
  std::multimap<double, std::pair<Family*, Family*>> candidates;
  for (auto& [old_shape, old_family] : before) {
    for (auto& [new_shape, new_family] : after) {
      if (!old_family.is_matched && !new_family.is_matched)
        candidates.insert({unlikeness(old_family, new_family), {&old_family, &new_family}});
    }
  }
  for (const auto& [unlike, pair] : candidates) {
    if (unlike <= kMostUnlike && !pair.first->is_matched && !pair.second->is_matched)
      match_families(*pair.first, *pair.second, Match::By::kName, into);
  }
}

std::vector<Group> unmatched_of(const Families& families) {
  std::vector<Group> kinds;
  for (const auto& [name, by_shape] : families) {
    for (const auto& [shape, family] : by_shape) {
      if (!family.is_matched) kinds.insert(kinds.end(), family.kinds.begin(), family.kinds.end());
    }
  }
  std::ranges::stable_sort(kinds, std::greater{}, &Group::total_ns);
  return kinds;
}
}  // namespace

Matching match_launches(const Profile& before, const Profile& after, const std::vector<Pairing>& pairs,
                        bool only_pairs) {
  Families old_families = families_of(before);
  Families new_families = families_of(after);
  Matching matching;
  for (const auto& [old_name, new_name] : pairs) {
    match_families(family_named(before, old_families, old_name), family_named(after, new_families, new_name),
                   Match::By::kPair, matching.matches);
  }
  if (only_pairs) return matching;

  for (auto& [name, by_shape] : old_families) {
    if (new_families.contains(name)) match_namesakes(by_shape, new_families.at(name), matching.matches);
  }
  matching.only_before = unmatched_of(old_families);
  matching.only_after = unmatched_of(new_families);
  return matching;
}

}  // namespace warpscope
