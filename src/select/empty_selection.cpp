#include "select/empty_selection.h"

#include <fmt/format.h>

#include "base/spelling.h"

namespace warpscope {

std::string explain_empty_selection(const std::vector<record::Tally>& tallies, const LaunchFilters& filters) {
  constexpr std::size_t kNamesSuggested = 5;
  record::Tally tally;
  for (const record::Tally& each : tallies) {
    tally.seen += each.seen;
    for (const auto& [flag, count] : each.removed_by) tally.removed_by[flag] += count;
    std::ranges::copy(each.new_kernels, std::back_inserter(tally.new_kernels));
  }
  std::string text =
      fmt::format("No kernels were profiled. {} {} seen", tally.seen, tally.seen == 1 ? "launch was" : "launches were");
  for (const auto& [flag, count] : tally.removed_by) text += fmt::format("; {} removed by {}", count, flag);
  text += '.';
  if (tally.removed_by.contains("--kernel-name") || tally.removed_by.contains("--kernel-id")) {
    std::string wanted = filters.kernel_names.empty() ? filters.kernel_id : filters.kernel_names[0];
    if (wanted.starts_with("regex:")) wanted.erase(0, wanted.find(':') + 1);
    text += fmt::format(" The nearest kernel names are: {}.",
                        fmt::join(nearest_names(wanted, tally.new_kernels, kNamesSuggested), ", "));
  }
  return text;
}

}  // namespace warpscope
