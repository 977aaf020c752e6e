// toml++ 3.3 asserts on input such as "[=", just before it would report the error.
#define TOML_ASSERT(condition) static_cast<void>(0)

#include "analysis/metrics/sections.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "analysis/metrics/launch_view.h"
#include "base/embedded_file.h"
#include "base/spelling.h"
#include "embedded/sections.h"

namespace warpscope {
namespace {

class SectionReader {
 public:
  explicit SectionReader(std::string origin) : origin_(std::move(origin)) {}

  [[noreturn]] void fail(const toml::source_region& where, std::string_view what) const {
    throw UsageError(fmt::format("{}:{}: {}", origin_, std::max(where.begin.line, 1U), what));
  }

  Section section(const toml::table& table) const {
    allow(table, {"identifier", "title", "description", "sets", "chart", "rows", "breakdowns", "timed", "collect",
                  "roofline", "table", "absent"});
    Section section;
    section.identifier = text(field(table, "identifier"));
    section.title = table.contains("title") ? text(field(table, "title")) : section.identifier;
    if (table.contains("description")) section.description = text(field(table, "description"));
    if (table.contains("chart")) section.chart = chart(field(table, "chart"));
    for (const toml::node& each : list(table.get("sets"))) section.sets.push_back(text(each));
    for (const toml::node& each : list(table.get("rows"))) section.rows.push_back(row(each, false));
    for (const toml::node& each : list(table.get("breakdowns"))) section.breakdowns.push_back(row(each, true));
    for (const toml::node& each : list(table.get("timed"))) section.timed.push_back(row(each, true));
    for (const toml::node& each : list(table.get("collect"))) section.collected.push_back(formula(each));
    for (const toml::node& each : list(table.get("table"))) {
      const toml::table& entry = as_table(each);
      allow(entry, {"name", "rows"});
      TableSpec& spec = section.tables.emplace_back(TableSpec{text(field(entry, "name"))});
      for (const toml::node& line : list(entry.get("rows"))) spec.rows.push_back(row(line, false));
    }
    for (const toml::node& each : list(table.get("roofline"))) {
      const toml::table& entry = as_table(each);
      allow(entry, {"label", "work", "peak"});
      section.rooflines.push_back(
          {text(field(entry, "label")), formula(field(entry, "work")), formula(field(entry, "peak"))});
    }
    if (const toml::node* absent = table.get("absent")) {
      for (const auto& [metric, chips] : as_table(*absent)) {
        for (const toml::node& chip : list(&chips)) section.absent[std::string(metric.str())].push_back(text(chip));
      }
    }
    return section;
  }

 private:
  void allow(const toml::table& table, const std::vector<std::string>& keys) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::count(keys, key.str()) > 0) continue;
      fail(key.source(),
           fmt::format("'{}' is not a key here. Did you mean '{}'?", key.str(), nearest_names(key.str(), keys, 1)[0]));
    }
  }
  const toml::node& field(const toml::table& table, std::string_view key) const {
    if (!table.contains(key)) fail(table.source(), fmt::format("'{}' is missing", key));
    return *table.get(key);
  }
  const toml::table& as_table(const toml::node& node) const {
    if (!node.is_table()) fail(node.source(), R"(this must be a table, as in { label = "...", value = "..." })");
    return *node.as_table();
  }
  const toml::array& list(const toml::node* node) const {
    if (node != nullptr && !node->is_array()) fail(node->source(), "this must be a list in [ ]");
    return node != nullptr ? *node->as_array() : empty_;
  }
  std::string text(const toml::node& node) const {
    if (!node.is_string()) fail(node.source(), "this must be text in quotes");
    const std::string& padded = node.as_string()->get();
    const std::size_t first = std::min(padded.size(), padded.find_first_not_of(' '));
    return padded.substr(first, padded.find_last_not_of(' ') + 1 - first);
  }
  Formula formula(const toml::node& node) const {
    const std::string source = text(node);
    try {
      return Formula(source);
    } catch (const Error& error) {
      fail(node.source(), error.what());
    }
  }
  RowSpec row(const toml::node& node, bool one_metric) const {
    const toml::table& table = as_table(node);
    allow(table, {"label", "value", "unit"});
    RowSpec spec{text(field(table, "label")), formula(field(table, "value")), std::nullopt};
    if (one_metric && spec.value.plain_metric().size() != 1) fail(node.source(), "this value must be one metric");
    if (table.contains("unit")) spec.unit = text(field(table, "unit"));
    return spec;
  }
  Chart chart(const toml::node& node) const {
    const std::map<std::string, Chart> charts = {{"memory", Chart::kMemory},
                                                 {"roofline", Chart::kRoofline},
                                                 {"hierarchical-roofline", Chart::kHierarchicalRoofline},
                                                 {"series", Chart::kSeries},
                                                 {"opcodes", Chart::kOpcodes},
                                                 {"hotspots", Chart::kHotspots}};
    if (!charts.contains(text(node))) {
      fail(node.source(), "a chart is memory, roofline, hierarchical-roofline, series, opcodes or hotspots");
    }
    return charts.at(text(node));
  }

  std::string origin_;
  toml::array empty_;
};

}  // namespace

std::vector<Formula::Alternatives> Section::counted_metrics() const {
  std::vector<Formula::Alternatives> all;
  const auto add = [&](const Formula& formula) { std::ranges::move(formula.metrics(), std::back_inserter(all)); };
  for (const RowSpec& row : rows) add(row.value);
  for (const RowSpec& row : breakdowns) add(row.value);
  for (const TableSpec& table : tables) {
    for (const RowSpec& row : table.rows) add(row.value);
  }
  std::ranges::for_each(collected, add);
  for (const RooflineSpec& roofline : rooflines) {
    add(roofline.work);
    add(roofline.peak);
  }
  std::erase_if(all, [](const Formula::Alternatives& names) { return is_computed_metric(names.front()); });
  return all;
}

bool Section::declares_absent(const std::string& metric, const std::string& chip) const {
  return std::ranges::any_of(absent, [&](const auto& entry) {
    return metric.starts_with(entry.first) &&
           std::ranges::any_of(entry.second, [&](const std::string& start) { return chip.starts_with(start); });
  });
}

Section parse_section(std::string_view text, const std::string& origin) {
  // toml++ recurses once for each part of a dotted key.
  constexpr std::ptrdiff_t kMostDots = 8192;
  const SectionReader reader(origin);
  if (std::ranges::count(text, '.') > kMostDots) reader.fail({}, "it names more metrics than a section may hold");
  try {
    Section section = reader.section(toml::parse(text));
    section.own_text = text;
    return section;
  } catch (const toml::parse_error& error) {
    reader.fail(error.source(), error.description());
  }
}

std::vector<Section> known_sections(std::vector<Section> own) {
  std::vector<Section> all;
  for (const embedded::File& file : embedded::sections()) {
    all.push_back(parse_section(file.content, std::string(file.name)));
    all.back().own_text.clear();
  }
  for (Section& section : own) {
    const auto same = std::ranges::find(all, section.identifier, &Section::identifier);
    (same != all.end() ? *same : all.emplace_back()) = std::move(section);
  }
  return all;
}

std::vector<Section> sections_of(const Settings& settings) {
  std::vector<Section> own;
  for (const std::string& text : settings.own_sections) own.push_back(parse_section(text, "a section in the report"));
  std::vector<Section> sections = known_sections(std::move(own));
  std::erase_if(sections,
                [&](const Section& each) { return std::ranges::count(settings.sections, each.identifier) == 0; });
  return sections;
}

MetricRequest request_for(const std::vector<Section>& sections, const std::vector<std::string>& typed_metrics) {
  MetricRequest request;
  std::ranges::remove_copy_if(typed_metrics, std::back_inserter(request.typed), is_computed_metric);
  request.instruction_counts = std::ranges::any_of(typed_metrics, comes_from_instruction_counts);
  for (const Section& section : sections) {
    std::ranges::move(section.counted_metrics(), std::back_inserter(request.wanted));
    for (const RowSpec& row : section.breakdowns)
      request.wanted.push_back({"breakdown:" + row.value.plain_metric()[0]});
    for (const RowSpec& row : section.timed) request.timed.push_back(row.value.plain_metric()[0]);
    request.pc_samples |= section.chart == Chart::kHotspots;
    request.instruction_counts |= section.chart == Chart::kHotspots || section.chart == Chart::kOpcodes;
  }
  return request;
}

}  // namespace warpscope
