#pragma once

#include <map>

#include "analysis/metrics/formula.h"
#include "model/profile.h"

namespace warpscope {

// What a section shows besides its rows. The last three also decide what is collected.
enum class Chart : std::uint8_t { kNone, kMemory, kRoofline, kHierarchicalRoofline, kSeries, kOpcodes, kHotspots };

struct RowSpec {
  std::string label;
  Formula value;
  std::optional<std::string> unit;  // The metric's own if there is none.
};

struct TableSpec {
  std::string name;
  std::vector<RowSpec> rows;
};

struct RooflineSpec {
  std::string label;
  Formula work;  // Operations in the launch.
  Formula peak;  // Operations per second.
};

// docs/sections.md gives the file format.
struct Section {
  std::string identifier;
  std::string title;
  std::string description;
  std::vector<std::string> sets;
  Chart chart = Chart::kNone;
  std::vector<RowSpec> rows;
  std::vector<TableSpec> tables;  // Shown only under --print-details body.
  std::vector<RowSpec> breakdowns;
  std::vector<RowSpec> timed;
  std::vector<Formula> collected;
  std::vector<RooflineSpec> rooflines;
  std::map<std::string, std::vector<std::string>> absent;  // The start of a metric's name, and of its chips' names.
  std::string own_text;                                    // Empty for a built-in section.

  // Everything that must be counted for it.
  [[nodiscard]] std::vector<Formula::Alternatives> counted_metrics() const;
  [[nodiscard]] bool declares_absent(const std::string& metric, const std::string& chip) const;
};

// Throws UsageError, naming `origin` and the line.
Section parse_section(std::string_view text, const std::string& origin);

// The built-in sections with the user's own, which replace those of the same identifier.
std::vector<Section> known_sections(std::vector<Section> own = {});
// Those that a report was collected with.
std::vector<Section> sections_of(const Settings& settings);

MetricRequest request_for(const std::vector<Section>& sections, const std::vector<std::string>& typed_metrics);

}  // namespace warpscope
