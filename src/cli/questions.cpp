#include <fmt/format.h>

#include "analysis/changes/step_advice.h"
#include "api/metrics.h"
#include "api/sections.h"
#include "cli/verbs.h"  // What this file defines.
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {
void list_sets(const Command& command, std::ostream& out) {
  std::map<std::string, std::vector<std::string>> sets;
  for (const Section& section : api::available_sections(command.run.collect.folders)) {
    for (const std::string& set : section.sets) sets[set].push_back(section.identifier);
  }
  render::TextTable table({"Identifier", "Sections"}, "ll");
  for (const auto& [set, sections] : sets) {
    for (const std::string& section : sections) table.add({section == sections.front() ? set : "", section});
  }
  table.print(out, 0);
}

void list_sections(const Command& command, std::ostream& out) {
  render::TextTable table({"Identifier", "Display Name", "Shows"}, "lll");
  for (const Section& section : api::available_sections(command.run.collect.folders)) {
    table.add({section.identifier, section.title, section.description});
  }
  table.print(out, 0);
}

void list_rules(std::ostream& out) {
  render::TextTable table({"Identifier", "Description"}, "ll");
  for (const Rule& rule : all_rules()) table.add({std::string(rule.name), std::string(rule.description)});
  for (const auto& [name, meaning] : step_rules()) table.add({std::string(name), std::string(meaning)});
  table.print(out, 0);
}

void list_metrics(const Command& command, Console& console) {
  std::optional<std::string> chip;
  if (!command.chip.empty()) chip = api::find_chip(command.chip, console);
  for (const std::string& name : api::list_metrics(command.run, chip))
    console.results() << view::printable(name) << '\n';
}

void describe_metrics(const Command& command, Console& console) {
  const std::string chip = api::find_chip(command.chip, console);
  render::TextTable table({"Metric Name", "Metric Type", "Metric Unit", "Metric Description"}, "llll");
  for (const api::MetricDescription& metric : api::describe_metrics(chip, command.run.collect.metrics)) {
    table.add({metric.name, metric.type, metric.unit, metric.description});
  }
  console.results() << "Chip " << chip << '\n';
  table.print(console.results(), 0);
}
}  // namespace
int answer_questions(const Command& command, Console& console) {
  std::ostream& out = console.results();
  for (const Question question : command.questions) {
    if (question == Question::kSets) list_sets(command, out);
    if (question == Question::kSections) list_sections(command, out);
    if (question == Question::kRules) list_rules(out);
    if (question == Question::kMetrics) list_metrics(command, console);
    if (question == Question::kChips) out << fmt::format("{}\n", fmt::join(api::known_chips(), ", "));
    if (question == Question::kMetricDetails) describe_metrics(command, console);
  }
  return 0;
}

}  // namespace warpscope::cli
