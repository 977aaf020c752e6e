#include "analysis/analyzer.h"

#include <algorithm>
#include <set>

#include "base/pattern.h"

namespace warpscope {
namespace {

Row row_of(const LaunchView& view, const RowSpec& spec) {
  Row row{spec.label, spec.unit.value_or(""), view(spec.value)};
  for (const std::string& name : spec.value.plain_metric()) {
    if (!spec.unit && row.unit.empty()) row.unit = view.unit(name);
    if (name == names_of(Metric::kGpuName).front()) row.text = view.gpu.info.name;
  }
  if (spec.label.ends_with("Hit Rate") && row.value > 100.005) row.value.reset();
  return row;
}

bool is_absent_here(const LaunchView& view, const Section& section, const RowSpec& spec) {
  const Formula::Alternatives names = spec.value.plain_metric();
  return !names.empty() && section.declares_absent(names.front(), view.gpu.info.chip);
}

void add_roofline_rows(std::vector<Row>& rows, const Roofline& roofline) {
  const std::string& name = roofline.name;
  rows.push_back({name + " Operations", "FLOP", roofline.flops});
  rows.push_back({name + " Achieved", "FLOP/s", roofline.flops_per_second});
  rows.push_back({name + " Peak", "FLOP/s", roofline.peak});
  if (roofline.measured_peak) rows.push_back({name + " Calibrated Peak", "FLOP/s", roofline.measured_peak});
  for (const Roofline::Level& level : roofline.levels) {
    rows.push_back({name + " Intensity at " + level.name, "FLOP/byte", level.intensity});
    rows.push_back({name + " Roof at " + level.name, "FLOP/s", level.roof});
    if (!level.measured_bytes_per_second) continue;
    rows.push_back(
        {name + " Calibrated Roof at " + level.name, "FLOP/s",
         std::min(roofline.measured_peak.value_or(roofline.peak), level.intensity * *level.measured_bytes_per_second)});
  }
}

Table table_of(const Analysis& analysis, const Section& section) {
  Table table{section.title, &section};
  for (const RowSpec& spec : section.rows) {
    if (!is_absent_here(analysis.view, section, spec)) table.rows.push_back(row_of(analysis.view, spec));
  }
  for (const Roofline& roofline : rooflines_of(analysis.view, section)) add_roofline_rows(table.rows, roofline);
  if (section.chart == Chart::kOpcodes && analysis.source) {
    for (const auto& [opcode, executed] : analysis.source->opcode_mix()) {
      table.rows.push_back({"Executed " + opcode, "inst", static_cast<double>(executed)});
    }
  }
  return table;
}

}  // namespace

Row row_of(const LaunchView& view, const std::string& metric) {
  return {metric, view.unit(metric), view[metric],
          metric == names_of(Metric::kGpuName).front() ? view.gpu.info.name : ""};
}

Table breakdown_of(const LaunchView& view, const RowSpec& throughput, std::size_t most_rows) {
  Table table{throughput.label};
  const auto parts = view.profile.expansions.find("breakdown:" + throughput.value.plain_metric().front());
  if (parts == view.profile.expansions.end()) return table;
  // A throughput has dozens of parts, and most pages show three. So rows are made only for those that are kept.
  struct Part {
    const std::string* name;
    double value;
  };
  std::vector<Part> measured;
  for (const std::string& name : parts->second) {
    if (const std::optional<double> value = view[name]) measured.push_back({&name, *value});
  }
  std::ranges::stable_sort(measured, std::greater{}, &Part::value);
  measured.resize(std::min(measured.size(), most_rows));
  for (const Part& part : measured) table.rows.push_back(row_of(view, *part.name));
  return table;
}

std::vector<std::string> Analyzer::resolve(const std::string& entry) const {
  std::vector<std::string> names;
  const auto expansion = [&](const std::string& key) {
    const auto found = profile_.expansions.find(key);
    if (found != profile_.expansions.end()) names.insert(names.end(), found->second.begin(), found->second.end());
  };
  expansion(entry);
  if (entry.starts_with("breakdown:") && names.empty()) expansion(entry + ".avg.pct_of_peak_sustained_elapsed");
  if (entry.starts_with("regex:")) {
    const Pattern pattern(entry, "--metrics", Pattern::Extent::kWhole);
    std::vector<std::string> candidates =
        computed_metrics(profile_.gpus.empty() ? DeviceInfo{} : profile_.gpus[0].info);
    for (const MetricInfo& metric : profile_.metrics()) candidates.push_back(metric.name);
    std::ranges::copy_if(candidates, std::back_inserter(names), [&](const std::string& name) {
      return pattern.matches(name) || pattern.matches(name.substr(0, name.find('.')));
    });
  } else if (names.empty() && !profile_.find_metric(entry) && !is_whole_name(entry)) {
    for (const MetricInfo& metric : profile_.metrics()) {
      if (metric.name.starts_with(entry + ".")) names.push_back(metric.name);
    }
  }
  return names.empty() ? std::vector{entry} : names;
}

Analyzer::Analyzer(const Profile& profile, Selection selection) : profile_(profile), selection_(std::move(selection)) {
  std::set<std::string> names;
  for (const std::string& entry : selection_.metrics)
    std::ranges::move(resolve(entry), std::inserter(names, names.end()));
  std::ranges::copy_if(selection_.metrics_if_held, std::inserter(names, names.end()),
                       [&](const std::string& name) { return profile.find_metric(name).has_value(); });
  typed_.assign(names.begin(), names.end());

  for (const Section& section : selection_.sections) {
    std::vector<Formula::Alternatives> used = section.counted_metrics();
    for (const RowSpec& row : section.rows) std::ranges::move(row.value.metrics(), std::back_inserter(used));
    for (const RowSpec& row : section.breakdowns)
      used.push_back(resolve("breakdown:" + row.value.plain_metric().front()));
    for (const Formula::Alternatives& alternatives : used) {
      std::ranges::copy_if(alternatives, std::inserter(names, names.end()), [&](const std::string& name) {
        return profile.find_metric(name) || is_computed_metric(name);
      });
    }
  }
  if (runs_rules()) {
    for (const Metric metric : {Metric::kGpuName, Metric::kClockRate, Metric::kMemoryClockRate})
      names.insert(names_of(metric).front());
  }
  raw_.assign(names.begin(), names.end());
}

Analysis Analyzer::analyse(const Launch& launch) const {
  Analysis analysis{LaunchView(profile_, launch), source_profile_of(profile_, launch)};
  if (!runs_rules()) return analysis;
  for (const Section& section : selection_.sections) {
    for (Roofline& roofline : rooflines_of(analysis.view, section)) {
      const auto same = std::ranges::find(analysis.rooflines, roofline.name, &Roofline::name);
      (same != analysis.rooflines.end() ? *same : analysis.rooflines.emplace_back()) = std::move(roofline);
    }
  }
  if (is_sampled_in_step(analysis.view)) analysis.rooflines = rooflines_by_activity(analysis.view);
  analysis.whole_command = selection_.whole_command;
  analysis.diagnosis = diagnose(analysis.view, analysis.source ? &*analysis.source : nullptr, analysis.rooflines);
  std::erase_if(analysis.diagnosis.findings, [&](const Finding& finding) {
    return !selection_.rules.empty() && std::ranges::count(selection_.rules, finding.rule) == 0;
  });
  return analysis;
}

std::vector<Table> Analyzer::tables(const Analysis& analysis) const {
  std::vector<Table> tables;
  for (const Section& section : selection_.sections) {
    tables.push_back(table_of(analysis, section));
    if (!selection_.with_breakdowns) continue;
    for (const TableSpec& spec : section.tables) {
      Table& table = tables.emplace_back(Table{.title = spec.name, .is_named = true});
      for (const RowSpec& row : spec.rows) {
        if (!is_absent_here(analysis.view, section, row)) table.rows.push_back(row_of(analysis.view, row));
      }
    }
    for (const RowSpec& throughput : section.breakdowns) tables.push_back(breakdown_of(analysis.view, throughput));
  }
  if (typed_.empty()) return tables;
  Table& table = tables.emplace_back(Table{"Command line profiler metrics"});
  for (const std::string& metric : typed_) table.rows.push_back(row_of(analysis.view, metric));
  return tables;
}

}  // namespace warpscope
