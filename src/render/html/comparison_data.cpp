#include "render/html/page_parts.h"
#include "view/comparisons.h"
#include "view/findings.h"  // words_of for a verdict
#include "view/values.h"

namespace warpscope::render {
using namespace warpscope::view;

Json ranks_data(const PageIndex& index) {
  constexpr std::size_t kMostKernelsByRank = 100;
  const Profile& profile = index.profile;
  const RankComparison comparison = compare_ranks(profile);
  std::map<std::string, std::size_t> largest_kinds;
  std::map<std::string, std::vector<std::uint64_t>> times;
  for (std::size_t kind = 0; kind < index.kinds.size(); ++kind) {
    const Group& group = index.kinds[kind];
    largest_kinds.try_emplace(group.name, kind);
    std::vector<std::uint64_t>& by_process = times.try_emplace(group.name, profile.processes.size()).first->second;
    for (const Launch* launch : group.launches) by_process[launch->process] += launch->gpu_time_ns();
  }

  Json ranks = {{"stragglers", Json::array()}, {"kernels", Json::array()}};
  for (const RankComparison::Straggler& straggler : comparison.stragglers)
    ranks["stragglers"].push_back({straggler.process, evidence_of(straggler)});
  std::vector<std::string> names;
  std::vector<std::uint64_t> compute_ns(profile.processes.size());
  for (const RankComparison::Kernel& kernel : comparison.kernels) {
    names.push_back(kernel.name);
    if (!kernel.collective) std::ranges::transform(compute_ns, times.at(kernel.name), compute_ns.begin(), std::plus{});
  }
  ranks["compute"] = compute_ns;
  constexpr std::size_t kLongestKernelName = 90;
  names = short_names(names, kLongestKernelName);
  for (std::size_t at = 0; at < names.size(); ++at) {
    const RankComparison::Kernel& kernel = comparison.kernels[at];
    ranks["kernels"].push_back(
        {{"name", names[at]},
         {"kind", largest_kinds.at(kernel.name)},
         {"isCollective", kernel.collective},
         {"ranks", kernel.ranks},
         {"least", kernel.least_ns},
         {"median", kernel.median_ns},
         {"most", kernel.most_ns},
         {"straggler", kernel.straggler},
         {"times", at < kMostKernelsByRank || kernel.collective ? Json(times.at(kernel.name)) : Json::array()}});
  }
  return ranks;
}

Json diff_data(const Diff& diff) {
  constexpr std::size_t kLongestDiffName = 110;
  const std::vector<DiffRow> rows = rows_of(diff);
  std::vector<NameAndShape> kinds;
  kinds.reserve(rows.size());
  for (const DiffRow& row : rows) kinds.push_back(row.kind);
  const std::vector<std::string> labels = row_labels(kinds, kLongestDiffName);

  Json data = {{"answer", answer_of(diff)},
               {"rows", Json::array()},
               {"matchesNothing", diff.kernels.empty() && !diff.step && !diff.peak_bytes}};
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const DiffRow& row = rows[at];
    Json& entry = data["rows"].emplace_back(Json{{"label", labels[at]},
                                                 {"name", row.kind.name},
                                                 {"shape", row.kind.shape},
                                                 {"difference", row.difference_ns},
                                                 {"isReal", row.is_real},
                                                 {"cells", row.cells},
                                                 {"details", row.details},
                                                 {"match", nullptr}});
    if (row.matched == nullptr) continue;
    const KernelDiff& kernel = *row.matched;
    Json metrics = Json::array();
    for (const KernelDiff::Change& metric : kernel.metrics) {
      const double larger = std::max(metric.before, metric.after);
      const Shown before = show(metric.before, metric.unit, {}, larger);
      metrics.push_back({metric.name, before.unit, before.value, show(metric.after, metric.unit, {}, larger).value});
    }
    entry["match"] = {{"by", words_of(kernel.matched_by)},
                      {"oldShape", kernel.before.shape},
                      {"before", words_of(kernel.before.verdict)},
                      {"after", words_of(kernel.after.verdict)},
                      {"gone", kernel.findings_gone},
                      {"added", kernel.findings_new},
                      {"metrics", metrics},
                      {"lines", rows_of_lines(kernel, false)},
                      {"deservesDetails", deserves_details(kernel)}};
  }
  return data;
}

}  // namespace warpscope::render
