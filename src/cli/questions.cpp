#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>

#include "base/pattern.h"
#include "cli/request.h"
#include "cli/verbs.h"
#include "nvidia/cupti/metric_selection.h"
#include "nvidia/machine.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

using render::TextTable;

void list_sets(const Arguments& arguments, Console& console) {
  std::map<std::string, std::vector<std::string>> sets;
  for (const Section& section : available_sections(arguments)) {
    for (const std::string& set : section.sets) sets[set].push_back(section.identifier);
  }
  TextTable table({"Identifier", "Sections"}, "ll");
  for (const auto& [set, sections] : sets) {
    for (const std::string& section : sections) table.add({&section == sections.data() ? set : "", section});
  }
  table.print(console.results(), 0);
}

void list_sections(const Arguments& arguments, Console& console) {
  TextTable table({"Identifier", "Display Name", "Shows"}, "lll");
  for (const Section& section : available_sections(arguments))
    table.add({section.identifier, section.title, section.description});
  table.print(console.results(), 0);
}

void list_rules(const Arguments& /*arguments*/, Console& console) {
  TextTable table({"Identifier", "Description"}, "ll");
  for (const Rule& rule : all_rules()) table.add({std::string(rule.name), std::string(rule.description)});
  table.print(console.results(), 0);
}

void list_chips(const Arguments& /*arguments*/, Console& console) {
  console.results() << fmt::format("{}\n", fmt::join(nvidia::MetricCatalog::chips(), ", "));
}

std::string chip_asked_about(const Arguments& arguments, Console& console) {
  if (arguments.has("chip")) {
    std::string chip = boost::to_upper_copy(arguments.text("chip"));
    const std::vector<std::string> chips = nvidia::MetricCatalog::chips();
    if (std::ranges::count(chips, chip) == 0)
      throw UsageError(fmt::format("--chip: '{}' is not known. Choose from {}", chip, fmt::join(chips, ", ")));
    return chip;
  }
  nvidia::cupti_installation();
  try {
    return nvidia::chip_of_first_gpu();
  } catch (const Error&) {
    console.status("There is no GPU to ask, so these are GH100's metrics. Name another chip with --chip");
    return "GH100";
  }
}

void list_metrics(const Arguments& arguments, Console& console) {
  const std::vector<Section> sections = sections_to_collect(arguments);
  MetricRequest request = request_for(sections, arguments.all("metrics"));
  std::set<std::string> names(request.timed.begin(), request.timed.end());
  for (const Section& section : sections) {
    for (const RowSpec& row : section.rows) {
      std::ranges::copy_if(row.value.plain_metric(), std::inserter(names, names.end()), is_computed_metric);
    }
  }
  if (arguments.has("chip")) {
    const auto selection = select_metrics(nvidia::MetricCatalog(chip_asked_about(arguments, console)), request);
    names.insert(selection.metrics.begin(), selection.metrics.end());
  } else {
    names.insert(request.typed.begin(), request.typed.end());
    for (const std::vector<std::string>& alternatives : request.wanted) names.insert(alternatives.front());
  }
  for (const std::string& name : names) console.results() << render::printable(name) << '\n';
}

void query_metrics(const Arguments& arguments, Console& console) {
  const nvidia::MetricCatalog catalog(chip_asked_about(arguments, console));
  const std::vector<Pattern> wanted = compile_patterns(arguments.all("metrics"), "--metrics");
  TextTable table({"Metric Name", "Metric Type", "Metric Unit", "Metric Description"}, "llll");
  for (const nvidia::BaseMetric& base : catalog.base_metrics()) {
    const std::vector<std::string> suffixes = catalog.suffixes(base.name);
    for (const std::string& suffix : suffixes) {
      const std::string whole = base.name + suffix;
      if (!wanted.empty() && !any_matches(wanted, base.name) && !any_matches(wanted, whole)) continue;
      table.add({wanted.empty() ? base.name : whole, base.type, catalog.unit(whole), catalog.description(whole)});
      if (wanted.empty()) break;
    }
  }
  console.results() << "Chip " << catalog.chip() << '\n';
  table.print(console.results(), 0);
}

}  // namespace

bool answer_question(const Arguments& arguments, Console& console) {
  bool asked = false;
  for (const auto& [option, answer] : {std::pair{"list-sets", &list_sets},
                                       {"list-sections", &list_sections},
                                       {"list-rules", &list_rules},
                                       {"list-metrics", &list_metrics},
                                       {"list-chips", &list_chips},
                                       {"query-metrics", &query_metrics}}) {
    if (arguments.flag(option)) answer(arguments, console);
    asked |= arguments.flag(option);
  }
  return asked;
}

}  // namespace warpscope::cli
