#include "cli/request.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <set>

#include "analysis/commands.h"
#include "base/files.h"
#include "base/spelling.h"
#include "render/text/summaries.h"
#include "select/selector.h"

namespace warpscope::cli {
namespace {

std::vector<Section> own_sections_in(const std::string& folder) {
  std::vector<Section> sections;
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw UsageError(fmt::format("--section-folder: cannot read {}: {}", folder, error.message()));
  for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(entries), end(entries))) {
    // Names with a leading dot are what macOS and editors leave beside a file.
    if (path.extension() != ".toml" || path.filename().string().starts_with('.')) continue;
    try {
      sections.push_back(parse_section(read_text_file(path, kMiB), path.string()));
    } catch (const Error& failure) {
      throw UsageError(failure.what());
    }
  }
  if (sections.empty())
    throw UsageError(
        fmt::format("--section-folder: {} has no .toml file. NVIDIA's .section files are not read", folder));
  return sections;
}

bool is_in_set(const Section& section, const std::string& set) { return std::ranges::count(section.sets, set) > 0; }

std::optional<std::uint32_t> period_exponent_of(const Arguments& arguments) {
  constexpr std::uint64_t kLeast = 5;
  constexpr std::uint64_t kMost = 31;
  if (!arguments.has("period")) return std::nullopt;
  const std::string text = arguments.text("period");
  const bool is_power = text.starts_with("2^");
  std::uint64_t exponent = parse_count("period", text.substr(is_power ? 2 : 0));
  if (!is_power && exponent > kMost && std::has_single_bit(exponent)) exponent = std::countr_zero(exponent);
  if (exponent < kLeast || exponent > kMost) {
    throw UsageError(
        fmt::format("--period: '{}' is not a power of two from 2^5 to 2^31. Write 2^18, 262144 or 18", text));
  }
  return static_cast<std::uint32_t>(exponent);
}

std::vector<std::string> selecting_flags_of(const Arguments& arguments) {
  std::vector<std::string> names = {
      "profile-from-start", "delay", "duration", "nvtx-include", "nvtx-exclude", "devices", "target-processes-filter"};
  if (arguments.count("launch-skip") > 0U || arguments.has("kernel-id") || arguments.has("top") ||
      arguments.verb() != kProfile) {
    names.insert(names.end(), {"kernel-name", "exclude-kernel", "kernel-name-base", "kernel-id", "launch-skip",
                               "launch-count", "filter-mode", "top"});
  }
  std::vector<std::string> flags;
  for (const std::string& name : names) {
    for (const std::string& value : arguments.all(name)) flags.insert(flags.end(), {"--" + name, value});
  }
  return flags;
}

Mode mode_of(const Arguments& arguments) {
  if (arguments.verb() == kSurvey) return Mode::kSurvey;
  if (arguments.verb() == kSample) return Mode::kSample;
  return mode_named(arguments.text("replay-mode")).value_or(Mode::kKernel);
}

FilterMode filter_mode_of(const std::string& text) {
  if (text == "global") return FilterMode::kGlobal;
  return text == "per-gpu" ? FilterMode::kPerGpu : FilterMode::kPerLaunchConfig;
}

std::vector<std::string> checked_metrics(const Arguments& arguments) {
  for (const std::string& entry : arguments.all("metrics")) compile_patterns({entry}, "--metrics");
  return arguments.all("metrics");
}

}  // namespace

NameBase name_base_of(const std::string& text) {
  if (text == "function") return NameBase::kFunction;
  return text == "demangled" ? NameBase::kDemangled : NameBase::kMangled;
}

std::vector<Section> available_sections(const Arguments& arguments) {
  std::vector<Section> own;
  for (const std::string& folder : arguments.all("section-folder"))
    std::ranges::move(own_sections_in(folder), std::back_inserter(own));
  return known_sections(std::move(own));
}

std::vector<Section> chosen_sections(const Arguments& arguments, const std::vector<Section>& available) {
  std::set<std::string> chosen;
  const auto choose = [&](const auto& wanted) {
    for (const Section& each : available) {
      if (wanted(each)) chosen.insert(each.identifier);
    }
    return std::ranges::any_of(available, wanted);
  };
  for (const std::string& set : arguments.all("set")) {
    if (choose([&](const Section& each) { return is_in_set(each, set); })) continue;
    std::set<std::string> sets;
    for (const Section& each : available) sets.insert(each.sets.begin(), each.sets.end());
    throw UsageError(fmt::format("--set: there is no set '{}'. Choose from {}", set, fmt::join(sets, ", ")));
  }
  for (const std::string& entry : arguments.all("section")) {
    const Pattern pattern(entry, "--section");
    if (choose([&](const Section& each) { return pattern.matches(each.identifier); })) continue;
    if (entry == "Tile")
      throw UsageError(
          "--section: Tile needs a newer CUDA toolkit than 13.0, which warpscope is built with. Leave it out");
    std::vector<std::string> identifiers;
    identifiers.reserve(available.size());
    for (const Section& each : available) identifiers.push_back(each.identifier);
    throw UsageError(fmt::format("--section: no section matches '{}'. Did you mean {}? --list-sections names them all",
                                 entry, nearest_names(entry, identifiers, 1)[0]));
  }
  std::vector<Section> sections;
  std::ranges::copy_if(available, std::back_inserter(sections),
                       [&](const Section& each) { return chosen.contains(each.identifier); });
  return sections;
}

std::vector<Section> sections_to_collect(const Arguments& arguments) {
  std::vector<Section> available = available_sections(arguments);
  if (arguments.has("set") || arguments.has("section") || arguments.has("metrics"))
    return chosen_sections(arguments, available);
  const bool wants_source =
      arguments.text("page") == "source" || arguments.text("page") == "hotspots" || arguments.has("folded");
  std::erase_if(available, [&](const Section& each) {
    if (arguments.verb() == kSurvey) return each.identifier != "LaunchStats" && each.identifier != "Occupancy";
    const bool is_source = each.chart == Chart::kHotspots;
    return arguments.verb() == kSample ? !is_source : !is_in_set(each, "basic") && !(wants_source && is_source);
  });
  return available;
}

LaunchFilters filters_of(const Arguments& arguments) {
  LaunchFilters filters{.kernel_names = arguments.all("kernel-name"),
                        .excluded_kernels = arguments.all("exclude-kernel"),
                        .name_base = name_base_of(arguments.text("kernel-name-base", "function")),
                        .kernel_id = arguments.text("kernel-id"),
                        .nvtx_include = arguments.all("nvtx-include"),
                        .nvtx_exclude = arguments.all("nvtx-exclude"),
                        .skip = arguments.count("launch-skip").value_or(0),
                        .count = arguments.count("launch-count"),
                        .mode = filter_mode_of(arguments.text("filter-mode", "global"))};
  for (const std::string& device : arguments.all("devices")) {
    filters.devices.push_back(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(parse_count("devices", device), UINT32_MAX)));
  }
  [[maybe_unused]] const Selector checked(filters);
  return filters;
}

Request request_of(const Arguments& arguments) {
  const std::vector<Section> sections = sections_to_collect(arguments);
  Request request{
      .settings = {.tool_version = WARPSCOPE_VERSION,
                   .mode = mode_of(arguments),
                   .command = without_secrets(arguments.operands()),
                   .selecting_flags = selecting_flags_of(arguments),
                   .evict_cache = arguments.verb() == kProfile && arguments.text("cache-control", "all") == "all",
                   .typed_metrics = checked_metrics(arguments)}};
  Settings& settings = request.settings;
  for (const Section& section : sections) {
    settings.sections.push_back(section.identifier);
    if (!section.own_text.empty()) settings.own_sections.push_back(section.own_text);
  }

  Plan& plan = request.plan;
  plan.mode = settings.mode;
  plan.metrics = request_for(sections, settings.typed_metrics);
  if (plan.mode == Mode::kSurvey) {
    plan.metrics = {};
    for (const render::SurveyColumn& column : render::survey_columns())
      std::ranges::copy(column.metrics, std::back_inserter(plan.metrics.timed));
  }
  plan.filters = filters_of(arguments);
  plan.evict_cache = settings.evict_cache;
  plan.profile_from_start = arguments.flag("profile-from-start", true);
  plan.nvtx_marks_regions = (plan.mode == Mode::kStep || plan.mode == Mode::kRange || plan.mode == Mode::kAppRange) &&
                            !plan.filters.nvtx_include.empty();
  plan.period_exponent = period_exponent_of(arguments);
  plan.application_only = arguments.text("target-processes") == "application-only";
  plan.process_names = arguments.all("target-processes-filter");
  // These two refuse bad input before the program starts.
  compile_patterns(plan.process_names, "--target-processes-filter");
  selection_of(arguments, settings);
  return request;
}

Selection selection_of(const Arguments& arguments, const Settings& settings) {
  Selection selection{sections_of(settings), settings.typed_metrics, arguments.all("rule"),
                      arguments.text("print-details", "header") != "header"};
  if (arguments.has("set") || arguments.has("section") || arguments.has("metrics")) {
    std::vector<Section> available = available_sections(arguments);
    for (Section& section : selection.sections) {
      if (std::ranges::count(available, section.identifier, &Section::identifier) == 0)
        available.push_back(std::move(section));
    }
    selection.sections = chosen_sections(arguments, available);
    selection.metrics = checked_metrics(arguments);
  }
  std::vector<std::string> rules;
  for (const Rule& rule : all_rules()) rules.emplace_back(rule.name);
  for (const std::string& rule : selection.rules) {
    if (std::ranges::count(rules, rule) > 0) continue;
    throw UsageError(fmt::format("--rule: there is no rule '{}'. Did you mean {}? --list-rules names them all", rule,
                                 nearest_names(rule, rules, 1)[0]));
  }
  return selection;
}

}  // namespace warpscope::cli
