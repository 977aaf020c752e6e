#pragma once

#include "analysis/rules/diagnosis.h"

namespace warpscope {

// What of a report to show.
struct Selection {
  std::vector<Section> sections;
  std::vector<std::string> metrics;          // As typed after --metrics.
  std::vector<std::string> rules;            // Empty for all.
  bool with_breakdowns = false;              // And the sections' named tables.
  std::vector<std::string> metrics_if_held;  // Shown like `metrics`, but only those that the report has.
  // For the commands that advice suggests, if the output goes no further than the user's own terminal.
  std::vector<std::string> whole_command;
};

struct Row {
  std::string label;
  std::string unit;
  std::optional<double> value;
  std::string text;  // For the one value that is not a number.
};

struct Table {
  std::string title;
  const Section* section = nullptr;  // Null for a breakdown, and for the metrics of the command line.
  std::vector<Row> rows;
  bool is_named = false;  // One of the named tables of the section before it.
};

// One launch, worked out. It points into the profile.
struct Analysis {
  LaunchView view;
  std::optional<SourceProfile> source;
  std::vector<Roofline> rooflines;
  Diagnosis diagnosis;
  std::span<const std::string> whole_command;
};

class Analyzer {
 public:
  // The profile must outlive it.
  Analyzer(const Profile& profile, Selection selection);

  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  // With --metrics alone there is no advice.
  [[nodiscard]] bool runs_rules() const { return !selection_.sections.empty(); }
  // Those that were asked for by name.
  [[nodiscard]] const std::vector<std::string>& typed_metrics() const { return typed_; }
  // The names on the raw page, sorted.
  [[nodiscard]] const std::vector<std::string>& raw_metrics() const { return raw_; }

  [[nodiscard]] Analysis analyse(const Launch& launch) const;
  [[nodiscard]] std::vector<Table> tables(const Analysis& analysis) const;

 private:
  [[nodiscard]] std::vector<std::string> resolve(const std::string& entry) const;

  const Profile& profile_;
  Selection selection_;
  std::vector<std::string> typed_;
  std::vector<std::string> raw_;
};

Row row_of(const LaunchView& view, const std::string& metric);
// The parts of a throughput, the busiest first.
Table breakdown_of(const LaunchView& view, const RowSpec& throughput, std::size_t most_rows = SIZE_MAX);

}  // namespace warpscope
