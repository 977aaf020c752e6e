#include "render/json/trials_json.h"

#include <nlohmann/json.hpp>

#include "view/trials.h"

namespace warpscope::render {
namespace {

Json whole_or_null(double value) { return value > 0 ? Json(std::llround(value)) : Json(); }

Json measured_step_json(const MeasuredStep& step) {
  return {
      {"step_ns", whole_or_null(step.step_ns)},
      {"interval_ns", step.runs > 0 ? Json::array({std::llround(step.low_ns), std::llround(step.high_ns)}) : Json()},
      {"runs", step.runs},
      {"startup_ns", whole_or_null(step.startup_ns)},
      {"memory_bytes", whole_or_null(static_cast<double>(step.memory_bytes))}};
}

Json trial_json(const Trial& trial) {
  Json entry = {{"name", trial.name}};
  entry.update(measured_step_json(trial.step));
  entry.update({{"speedup", trial.step.runs > 0 ? Json(trial.speedup) : Json()},
                {"real", trial.is_real},
                {"kept", trial.outcome == Trial::Outcome::kKept},
                {"outcome", view::name_of(trial.outcome)},
                {"not_measured", trial.step.runs > 0 ? Json() : Json(trial.reason)},
                {"alters_numerics", trial.alters_numerics},
                {"drift", or_null(trial.drift)},
                {"on_top_of", trial.on_top_of},
                {"code", trial.code}});
  return entry;
}

}  // namespace

void add_trials_json(Json& head, const Trials& trials) {
  head["step_unit"] = trials.unit;
  head["baseline_ns"] = std::llround(trials.baseline.step_ns);
  head["baseline"] = measured_step_json(trials.baseline);
  head["baseline"]["drift"] = or_null(trials.baseline_drift);
  head["drift_limit"] = trials.compares_commands ? Json() : Json(trials.drift_limit);
  head["best"] = measured_step_json(trials.best);
  head["best"]["code"] = trials.best_code;
  head["trials"] = Json::array();
  for (const Trial& trial : trials.trials) head["trials"].push_back(trial_json(trial));
}

}  // namespace warpscope::render
