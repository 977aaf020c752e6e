#include "view/comparisons.h"

#include <fmt/format.h>

#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::view {

std::vector<std::string> notes_of(const Diff& diff) {
  std::vector<std::string> notes;
  if (diff.different_gpus)
    notes.push_back(fmt::format("the reports come from different GPUs ({} and {})", diff.different_gpus->first,
                                diff.different_gpus->second));
  if (diff.different_metrics)
    notes.emplace_back("the reports hold different metrics, and only those that they share are compared");
  if (diff.different_cache_control)
    notes.emplace_back("the reports differ in --cache-control, so times in the program are compared");
  return notes;
}

std::string title_of(const KernelDiff& kernel) {
  return kernel.before.name == kernel.after.name ? kernel.after.name : kernel.before.name + " -> " + kernel.after.name;
}

std::string time_of(const KernelDiff::Side& side) {
  if (side.time_ns <= 0) return "n/a";
  return fmt::format("{} +-{}", say_time(side.time_ns), say_percent(side.spread_ns / side.time_ns));
}

std::string_view words_of(KernelDiff::Outcome outcome) {
  constexpr std::array<std::string_view, 4> kWords = {"no time", "within the spread", "faster", "slower"};
  return kWords.at(static_cast<std::size_t>(outcome));
}

std::string_view words_of(KernelDiff::Match match) {
  constexpr std::array<std::string_view, 3> kWords = {"name and shape", "name", "pair"};
  return kWords.at(static_cast<std::size_t>(match));
}

bool deserves_details(const KernelDiff& kernel) {
  return kernel.is_real() || kernel.matched_by == KernelDiff::Match::kPair || !kernel.findings_gone.empty() ||
         !kernel.findings_new.empty();
}

std::string evidence_of(const RankComparison::Straggler& straggler) {
  if (straggler.slowest_kernel) {
    return fmt::format("its kernels take {} ({}) longer than the median rank's, most of that in {}",
                       say_time(straggler.lag_ns), say_percent(straggler.lag_ns / std::max(straggler.usual_ns, 1.0)),
                       *straggler.slowest_kernel);
  }
  return fmt::format(
      "it spends {} less in collectives than the median rank, so it arrives last. Its kernels are no slower: look at "
      "its host",
      say_time(straggler.lag_ns));
}

std::string conclusion_of(const Profile& profile, const RankComparison& comparison) {
  if (!comparison.straggler) return "No rank stands out.";
  return fmt::format("Straggler: {}: {}.", label_of(profile.processes[comparison.straggler->process]),
                     evidence_of(*comparison.straggler));
}

}  // namespace warpscope::view
