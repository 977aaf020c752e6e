#include "api/sections.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <set>

#include "analysis/changes/step_advice.h"
#include "analysis/totals/groups.h"
#include "base/pattern.h"
#include "base/spelling.h"

namespace warpscope::api {
namespace {
std::vector<Section> own_sections_in(const std::string& folder) {
  std::vector<Section> sections;
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw UsageError(fmt::format("--section-folder: cannot read {}: {}", folder, error.message()));
  for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(entries), end(entries))) {
    // Names with a leading dot are what macOS and editors leave beside a file.
    if (boost::to_lower_copy(path.extension().string()) != ".toml" || path.filename().string().starts_with('.'))
      continue;
    try {
      sections.push_back(parse_section(read_text_file(path, kMiB), path.string()));
    } catch (const Error& failure) {
      throw UsageError(failure.what());
    }
  }
  if (sections.empty()) {
    throw UsageError(
        fmt::format("--section-folder: {} has no .toml file. NVIDIA's .section files are not read", folder));
  }
  return sections;
}

bool is_in_set(const Section& section, const std::string& set) { return std::ranges::count(section.sets, set) > 0; }

void check_set(const std::string& set, const std::vector<Section>& available) {
  std::set<std::string> sets;
  for (const Section& each : available) sets.insert(each.sets.begin(), each.sets.end());
  if (!sets.contains(set))
    throw UsageError(fmt::format("--set: there is no set '{}'. Choose from {}", set, fmt::join(sets, ", ")));
}

void check_section(const std::string& entry, const std::vector<Section>& available) {
  const Pattern pattern(entry, "--section");
  std::vector<std::string> identifiers;
  for (const Section& each : available) {
    if (pattern.matches(each.identifier)) return;
    identifiers.push_back(each.identifier);
  }
  if (entry == "Tile")
    throw UsageError(
        "--section: Tile needs interfaces of a newer CUDA toolkit than 13.0, which warpscope does not use. Leave it "
        "out");
  throw UsageError(fmt::format("--section: no section matches '{}'. Did you mean {}? --list-sections names them all",
                               entry, nearest_names(entry, identifiers, 1)[0]));
}

void check_rule(const std::string& name) {
  std::vector<std::string> names;
  for (const Rule& rule : all_rules()) names.emplace_back(rule.name);
  for (const auto& [rule, meaning] : step_rules()) names.emplace_back(rule);
  if (std::ranges::count(names, name) > 0) return;
  throw UsageError(fmt::format("--rule: there is no rule '{}'. Did you mean {}? --list-rules names them all", name,
                               nearest_names(name, names, 1)[0]));
}

std::vector<Section> chosen_from(std::vector<Section> available, const SectionChoice& choice) {
  for (const std::string& set : choice.sets) check_set(set, available);
  for (const std::string& entry : choice.sections) check_section(entry, available);
  compile_patterns(choice.metrics, "--metrics");  // Refuses a broken regular expression.
  const std::vector<Pattern> patterns = compile_patterns(choice.sections, "--section");
  std::erase_if(available, [&](const Section& each) {
    const bool by_set = std::ranges::any_of(choice.sets, [&](const std::string& set) { return is_in_set(each, set); });
    return !by_set && !any_matches(patterns, each.identifier);
  });
  return available;
}

bool is_collected_by_default(const Section& section, const RunOptions& options) {
  const bool is_source = section.chart == Chart::kHotspots;
  if (options.mode == Mode::kSurvey) return section.identifier == "LaunchStats" || section.identifier == "Occupancy";
  if (options.mode == Mode::kSample) return is_source;
  if (options.mode == Mode::kSave || options.mode == Mode::kMemory) return false;
  if (options.mode == Mode::kAdvise)
    return is_source || is_in_set(section, "basic") || section.identifier == "StepRates";
  return is_in_set(section, "basic") || (options.default_includes_source && is_source);
}
}  // namespace
std::vector<Section> available_sections(const std::vector<std::string>& folders) {
  std::vector<Section> own;
  for (const std::string& folder : folders) std::ranges::move(own_sections_in(folder), std::back_inserter(own));
  return known_sections(std::move(own));
}

std::vector<Section> sections_to_collect(const RunOptions& options) {
  std::vector<Section> sections = available_sections(options.collect.folders);
  if (!options.collect.names_nothing()) return chosen_from(std::move(sections), options.collect);
  std::erase_if(sections, [&](const Section& each) { return !is_collected_by_default(each, options); });
  return sections;
}

Selection selection_of(const ShowOptions& options, const Settings& settings) {
  for (const std::string& rule : options.rules) check_rule(rule);
  Selection selection{sections_of(settings), settings.typed_metrics, options.rules, options.with_breakdowns};
  if (settings.mode == Mode::kSurvey) {
    for (const Metric metric : kSurveyMetrics)
      selection.metrics_if_held.insert(selection.metrics_if_held.end(), names_of(metric).begin(),
                                       names_of(metric).end());
  }
  if (options.show.names_nothing()) return selection;

  // The report may bring sections of its author's own.
  std::vector<Section> available = available_sections(options.show.folders);
  for (Section& section : selection.sections) {
    if (std::ranges::count(available, section.identifier, &Section::identifier) == 0)
      available.push_back(std::move(section));
  }
  selection.sections = chosen_from(std::move(available), options.show);
  selection.metrics = options.show.metrics;
  if (!selection.metrics.empty()) selection.metrics_if_held.clear();
  return selection;
}

}  // namespace warpscope::api
