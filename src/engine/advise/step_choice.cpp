#include "engine/advise/step_choice.h"

#include <set>

namespace warpscope {
namespace {

record::StepFound repeating_step(const CallLog& log, std::span<const std::size_t> starts) {
  const auto [first, next] = log.typical_among(starts);
  record::StepFound found = log.step_from(first, next);
  found.step.repeats = true;
  return found;
}

std::uint64_t kernel_time_ns(std::span<const record::StepKernel> kernels) {
  std::uint64_t time_ns = 0;
  for (const record::StepKernel& kernel : kernels) time_ns += kernel.timing.duration_ns();
  return time_ns;
}

// Marks need no search, so two regions are enough, whatever their lengths. But regions that run different kernels are
// parts of a program, and none of them can stand for the rest.
std::optional<record::StepFound> typical_region(const CallLog& log, bool is_in_region) {
  const std::vector<std::size_t> starts = log.marked_starts(is_in_region);
  if (starts.size() <= 2) return std::nullopt;
  const std::size_t regions = starts.size() - 1;
  record::StepFound typical = repeating_step(log, starts);
  std::set<std::string_view> names;
  for (const record::StepKernel& kernel : typical.kernels) names.insert(kernel.name);

  std::size_t similar_regions = 0;
  for (std::size_t region = 0; region < regions; ++region) {
    std::vector<record::StepKernel> kernels = log.step_from(starts[region], starts[region + 1]).kernels;
    const std::size_t shared = std::erase_if(kernels, [&](const auto& kernel) { return names.contains(kernel.name); });
    if (shared > kernels.size()) ++similar_regions;
  }
  return 2 * similar_regions > regions ? std::optional(std::move(typical)) : std::nullopt;
}

}  // namespace

record::StepFound typical_step(const CallLog& log, const Loop& loop, std::span<const std::size_t> places) {
  std::vector<std::size_t> starts;
  for (const std::size_t start : loop.starts) starts.push_back(places[start]);
  return repeating_step(log, starts);
}

record::StepFound step_of_whole_log(const CallLog& log, bool is_in_region, const std::optional<Loop>& longest,
                                    std::span<const std::size_t> places) {
  if (std::optional<record::StepFound> region = typical_region(log, is_in_region)) return std::move(*region);
  record::StepFound all_work = log.step_from(0, log.entries().size());
  // A few similar launches in a row are no main loop.
  if (longest && 2 * longest->held_ns >= kernel_time_ns(all_work.kernels)) return typical_step(log, *longest, places);
  return all_work;
}

}  // namespace warpscope
