#include "render/json/diff_json.h"

#include "analysis/compare/suggested_variants.h"
#include "render/json/step_json.h"
#include "view/comparisons.h"
#include "view/findings.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

Json side_json(const KernelDiff::Side& side) {
  const bool timed = side.time_ns > 0;
  return {{"kernel", side.name},
          {"shape", side.shape},
          {"launches", side.launches},
          {"time_ns", timed ? number(side.time_ns) : Json()},
          {"spread_ns", timed ? number(side.spread_ns) : Json()},
          {"verdict", words_of(side.verdict)}};
}

Json lines_json(const std::vector<LineDiff>& lines) {
  const auto of_side = [](const std::optional<LineDiff::Side>& side) {
    return side ? Json{{"file", file_name_of(side->line)},
                       {"line", side->line.line},
                       {"time_ns", std::llround(side->time_ns)},
                       {"executed", side->executed}}
                : Json();
  };
  Json list = Json::array();
  for (const LineDiff& line : lines) list.push_back({{"old", of_side(line.before)}, {"new", of_side(line.after)}});
  return list;
}

Json time_change_json(const TimeChange& timed) {
  return {{"old_ns", number(timed.before_ns)},
          {"new_ns", number(timed.after_ns)},
          {"change", or_null(timed.change)},
          {"real", timed.is_real()}};
}

Json step_diff_json(const StepDiff& step) {
  constexpr std::array<const char*, 3> kObstacles = {"", "different-loops", "not-timed"};
  Json data = time_change_json(step);
  if (!step.change) data["old_ns"] = data["new_ns"] = nullptr;
  data.update({{"not_compared", step.change ? Json() : Json(kObstacles.at(static_cast<std::size_t>(step.obstacle)))},
               {"parts", Json::object()},
               {"changes_gone", Json::array()},
               {"changes_new", Json::array()}});
  for (const StepDiff::Part& part : step.parts)
    data["parts"][part.name] = {{"old_ns", std::llround(part.before_ns)}, {"new_ns", std::llround(part.after_ns)}};
  for (const Change& change : step.changes_gone) data["changes_gone"].push_back(change_json(change));
  for (const Change& change : step.changes_new) data["changes_new"].push_back(change_json(change));
  return data;
}

}  // namespace

Json diff_json(const Diff& diff) {
  Json kernels = Json::array();
  for (const KernelDiff& kernel : diff.kernels) {
    Json metrics = Json::array();
    for (const KernelDiff::Change& metric : kernel.metrics) {
      metrics.push_back({{"name", metric.name},
                         {"unit", metric.unit},
                         {"old", number(metric.before)},
                         {"new", number(metric.after)}});
    }
    kernels.push_back({{"kernel", kernel.after.name},
                       {"matched_by", words_of(kernel.matched_by)},
                       {"old", side_json(kernel.before)},
                       {"new", side_json(kernel.after)},
                       {"change", or_null(kernel.change)},
                       {"difference_ns", number(std::round(kernel.after_ns - kernel.before_ns))},
                       {"real", kernel.is_real()},
                       {"metrics", metrics},
                       {"lines", lines_json(kernel.lines)},
                       {"findings_gone", kernel.findings_gone},
                       {"findings_new", kernel.findings_new}});
  }
  Json data = {{"version", 1},
               {"notes", notes_of(diff)},
               {"step", diff.step ? step_diff_json(*diff.step) : Json()},
               {"total", diff.total ? time_change_json(*diff.total) : Json()},
               {"memory", diff.peak_bytes ? Json{{"old_peak_bytes", diff.peak_bytes->first},
                                                 {"new_peak_bytes", diff.peak_bytes->second}}
                                          : Json()},
               {"kernels", kernels}};
  const auto add_unmatched = [&](const char* key, const char* key_of_names, const std::vector<Diff::Unmatched>& kinds) {
    data.update({{key, Json::array()}, {key_of_names, Json::array()}});
    for (const Diff::Unmatched& kind : kinds) {
      data[key].push_back({{"kernel", kind.name},
                           {"shape", kind.shape},
                           {"launches", kind.launches},
                           {"total_ns", kind.total_ns},
                           {"verdict", words_of(kind.verdict)},
                           {"counterparts", kind.counterparts}});
      data[key].back().update(frame_json(kind.line ? &*kind.line : nullptr));
      data[key_of_names].push_back(kind.name + " " + kind.shape);
    }
  };
  add_unmatched("removed", "only_old", diff.removed);
  add_unmatched("added", "only_new", diff.added);
  return data;
}

void write_diff_json(std::ostream& out, const Diff& diff) { out << text_of(diff_json(diff)) << '\n'; }

Json sweep_json(std::span<const SweepRow> rows) {
  Json list = Json::array();
  const std::vector<std::string> withdrawn = withdrawn_rules(rows);
  for (const SweepRow& row : rows) {
    const bool is_judged = row.error.empty() && row.outputs.agreement != Agreement::kVaries;
    Json& entry = list.emplace_back(Json{{"settings", Json::object()},
                                         {"rule", row.rule.empty() ? Json() : Json(row.rule)},
                                         {"withdrawn", std::ranges::count(withdrawn, row.rule) > 0},
                                         {"error", row.error.empty() ? Json() : Json(row.error)},
                                         {"outputs_match", is_judged ? Json(row.is_right()) : Json()},
                                         {"time", row.time.change ? time_change_json(row.time) : Json()}});
    for (const auto& [name, value] : row.settings) entry["settings"][name] = value;
  }
  return list;
}

}  // namespace warpscope::render
