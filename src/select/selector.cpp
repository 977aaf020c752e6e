#include "select/selector.h"

#include <algorithm>
#include <utility>

#include "model/names.h"

namespace warpscope {
namespace {

bool matches_number(const std::optional<Pattern>& pattern, std::uint64_t number) {
  return !pattern || pattern->matches(std::to_string(number));
}

}  // namespace

Selector::Selector(const LaunchFilters& filters)
    : filters_(filters),
      names_(compile_patterns(filters.kernel_names, "--kernel-name")),
      excluded_(compile_patterns(filters.excluded_kernels, "--exclude-kernel")),
      id_(parse_kernel_id(filters.kernel_id)),
      chosen_left_(filters.chosen_count()) {
  for (const std::string& text : filters.nvtx_include) nvtx_include_.emplace_back(text, "--nvtx-include");
  for (const std::string& text : filters.nvtx_exclude) nvtx_exclude_.emplace_back(text, "--nvtx-exclude");
}

Selector::KernelId Selector::parse_kernel_id(std::string_view text) {
  if (text.empty()) return {};
  // The name is whatever the other three fields leave, so it may hold colons.
  const std::size_t first = text.find(':');
  const std::size_t second = first == std::string_view::npos ? first : text.find(':', first + 1);
  const std::size_t last = text.rfind(':');
  if (second == std::string_view::npos || last == second) {
    throw UsageError("--kernel-id: '" + std::string(text) +
                     "' does not have four fields. Write CTX:STREAM:[regex:]NAME:N, for example ::gemm:2");
  }
  const auto number = [](std::string_view field) -> std::optional<Pattern> {
    if (field.empty()) return std::nullopt;
    return Pattern("regex:" + std::string(field), "--kernel-id", Pattern::Extent::kWhole);
  };
  const std::string_view name = text.substr(second + 1, last - second - 1);
  return {number(text.substr(0, first)), number(text.substr(first + 1, second - first - 1)),
          name.empty() ? std::nullopt : std::optional(Pattern(name, "--kernel-id")), number(text.substr(last + 1))};
}

Selector::Kernel& Selector::known(const std::string& kernel) {
  const auto [entry, is_new] = kernels_.try_emplace(kernel);
  if (!is_new) return entry->second;
  const KernelNames names(kernel);
  const std::string& name = names.in(filters_.name_base);
  // Reports show "transposeTiled<0>", so that is accepted as an exact name too.
  const auto named_by = [&](const Pattern& pattern) {
    return pattern.matches(name) ||
           (!pattern.is_regex() && filters_.name_base == NameBase::kFunction && pattern.matches(names.templated));
  };
  if (!names_.empty() && std::ranges::none_of(names_, named_by)) {
    entry->second.removed_by = "--kernel-name";
  } else if (std::ranges::any_of(excluded_, named_by)) {
    entry->second.removed_by = "--exclude-kernel";
  } else if (id_.name && !named_by(*id_.name)) {
    entry->second.removed_by = "--kernel-id";
  }
  tally_.new_kernels.push_back(name);
  return entry->second;
}

bool Selector::passes_nvtx(const NvtxStack& stack) const {
  const auto matches = [&](const NvtxFilter& filter) { return filter.matches(stack); };
  return (nvtx_include_.empty() || std::ranges::any_of(nvtx_include_, matches)) &&
         std::ranges::none_of(nvtx_exclude_, matches);
}

bool Selector::goes_by_name_alone() const {
  return nvtx_include_.empty() && nvtx_exclude_.empty() && filters_.kernel_id.empty() && filters_.devices.empty() &&
         filters_.skip == 0 && !filters_.count && filters_.chosen.empty();
}

bool Selector::passes_device(const LaunchSite& site) const {
  return filters_.devices.empty() || std::ranges::count(filters_.devices, site.device) > 0;
}

const char* Selector::removing_flag(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site) {
  Kernel& entry = known(kernel);
  if (!passes_device(site)) return "--devices";
  if (entry.removed_by != nullptr) return entry.removed_by;
  if (!passes_nvtx(site.nvtx)) return nvtx_include_.empty() ? "--nvtx-exclude" : "--nvtx-include";
  if (!matches_number(id_.context, site.context) || !matches_number(id_.stream, site.stream) ||
      !matches_number(id_.invocation, ++entry.invocations)) {
    return "--kernel-id";
  }
  std::string group;
  if (filters_.mode == FilterMode::kPerGpu) group = std::to_string(site.device);
  if (filters_.mode == FilterMode::kPerLaunchConfig)
    group = kernel + describe(shape) + std::to_string(shape.dynamic_shared_bytes);
  if (const char* flag = count_against_limits(group)) return flag;
  return filters_.chosen.empty() || is_chosen(kernel, shape) ? nullptr : "--top";
}

bool Selector::is_chosen(const std::string& kernel, const LaunchShape& shape) {
  const auto places = filters_.chosen.find({kernel, shape.grid});
  if (places == filters_.chosen.end() || std::ranges::count(places->second, seen_of_chosen_[places->first]++) == 0)
    return false;
  --chosen_left_;
  return true;
}

void Selector::restart_counts() {
  passed_.clear();
  seen_of_chosen_.clear();
  chosen_left_ = filters_.chosen_count();
  for (auto& [name, kernel] : kernels_) kernel.invocations = 0;
}

const char* Selector::count_against_limits(const std::string& group) {
  const std::uint64_t before = passed_[group]++;
  if (before < filters_.skip) return "--launch-skip";
  return filters_.count && before - filters_.skip >= *filters_.count ? "--launch-count" : nullptr;
}

bool Selector::note(const char* removed_by) {
  tally_changed_ = true;
  ++tally_.seen;
  if (removed_by != nullptr) ++tally_.removed_by[removed_by];
  return removed_by == nullptr;
}

bool Selector::select(const std::string& kernel, const LaunchShape& shape, const LaunchSite& site) {
  return note(removing_flag(kernel, shape, site));
}

bool Selector::rules_out(const std::string& kernel) {
  const char* flag = known(kernel).removed_by;
  if (flag == nullptr && exhausted()) flag = filters_.chosen.empty() ? "--launch-count" : "--top";
  return flag != nullptr && !note(flag);
}

bool Selector::select_range(const LaunchSite& site) {
  return note(passes_device(site) ? count_against_limits("") : "--devices");
}

void Selector::turn_down(const std::string& kernel, const char* flag) {
  known(kernel);
  note(flag);
}

bool Selector::exhausted() const {
  if (!filters_.chosen.empty() && chosen_left_ == 0) return true;
  const auto passed = passed_.find("");
  return filters_.count && passed != passed_.end() && passed->second >= filters_.skip &&
         passed->second - filters_.skip >= *filters_.count;
}

std::optional<record::Tally> Selector::take_tally() {
  if (!std::exchange(tally_changed_, false)) return std::nullopt;
  record::Tally tally = tally_;
  tally_.new_kernels.clear();
  return tally;
}

}  // namespace warpscope
