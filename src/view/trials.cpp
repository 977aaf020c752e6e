#include "view/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "view/quantity.h"

namespace warpscope::view {
namespace {

std::string say_drift(double drift) {
  if (drift > 0 && drift < 1e-4) return "<0.01%";
  return drift < 0.1 ? fmt::format("{:.2g}%", 100 * drift) : say_percent(drift);
}

std::string say_step(const MeasuredStep& step) {
  return fmt::format("{} ({} to {})", say_time(step.step_ns), say_time(step.low_ns), say_time(step.high_ns));
}

std::string_view say_unit(const std::string& unit) {
  if (unit == "optimizer") return "one step of the optimizer";
  if (unit == "token") return "one token of generate()";
  return unit == "call" ? "one call of the model" : "one round of the loop that advise finds";
}

std::string say_outcome(const Trial& trial) {
  switch (trial.outcome) {
    case Trial::Outcome::kKept:
      return "kept";
    case Trial::Outcome::kReplaced:
      return "faster, but an alternative won";
    case Trial::Outcome::kNoGain:
      return "within the spread";
    case Trial::Outcome::kSlower:
      return "slower";
    case Trial::Outcome::kDrifted:
      return "drifts too far";
    case Trial::Outcome::kNotFinite:
      return "gives NaN or infinity";
    case Trial::Outcome::kUnchecked:
      return "faster, but no values to check";
    case Trial::Outcome::kFailed:
      return "failed: " + trial.reason;
    case Trial::Outcome::kNotTried:
      break;
  }
  return "not tried: " + trial.reason;
}

std::vector<std::string> trial_cells(const Trial& trial, const Trials& trials) {
  const MeasuredStep& step = trial.step;
  if (step.runs == 0) return {trial.name, "", "", "", "", "", "", say_outcome(trial)};
  const MeasuredStep& plain = trials.baseline;
  const double more_bytes = static_cast<double>(step.memory_bytes) - static_cast<double>(plain.memory_bytes);
  return {trial.name,
          say_time(step.step_ns),
          say_percent(step.high_ns / step.step_ns - 1),
          fmt::format("{:.2f}x", trial.speedup),
          step.startup_ns > 0 ? fmt::format("{:+.1f} s", (step.startup_ns - plain.startup_ns) / 1e9) : "n/a",
          step.memory_bytes > 0 ? fmt::format("{:+.0f} MB", more_bytes / 1e6) : "n/a",
          trial.drift ? say_drift(*trial.drift) : "n/a",
          say_outcome(trial)};
}

std::vector<std::string> answer_on_commands(const Trials& trials) {
  const Trial& trial = trials.trials.at(0);
  if (trial.step.runs == 0) return {"The new command has no time: " + trial.reason + "."};
  std::vector<std::string> lines = {
      !trial.is_real ? "The step did not change by more than runs of one command differ."
      : trial.speedup > 1
          ? fmt::format("The new command is {:.2f} times as fast.", trial.speedup)
          : fmt::format("The new command is slower: its step takes {:.2f} times as long.", 1 / trial.speedup),
      fmt::format("Old: {}, from {} runs. New: {}, from {} runs.", say_step(trials.baseline), trials.baseline.runs,
                  say_step(trial.step), trial.step.runs)};
  if (trial.outcome == Trial::Outcome::kNotFinite) lines.emplace_back("Only the new command gives NaN or infinity.");
  if (trial.drift)
    lines.push_back(fmt::format("Its values drift from the old command's by {}.", say_drift(*trial.drift)));
  return lines;
}

}  // namespace

std::string_view name_of(Trial::Outcome outcome) {
  constexpr std::array<std::string_view, 9> kNames = {"not-tried", "kept",       "replaced",  "no-gain", "slower",
                                                      "drifted",   "not-finite", "unchecked", "failed"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string sentence_on(const Trial& trial) {
  if (trial.step.runs == 0) return fmt::format("{}: {}", trial.name, say_outcome(trial));
  return fmt::format("{}: {}, {:.2f}x, {}", trial.name, say_time(trial.step.step_ns), trial.speedup,
                     say_outcome(trial));
}

std::vector<std::string> answer_of(const Trials& trials) {
  if (trials.compares_commands) return answer_on_commands(trials);
  if (trials.trials.empty())
    return {
        fmt::format("The step takes {}. There is no change to try: those that can be tried are settings of PyTorch, "
                    "JAX and CuPy, in files of your own. 'warpscope advise' finds others.",
                    say_step(trials.baseline))};
  if (trials.best_code.empty())
    return {fmt::format("The step takes {}. No change was kept.", say_step(trials.baseline))};
  std::vector<std::string> kept;
  bool alters_numerics = false;
  for (const Trial& trial : trials.trials) {
    if (trial.outcome != Trial::Outcome::kKept) continue;
    kept.push_back(fmt::format("{} ({})", trial.name, trial.summary));
    alters_numerics |= trial.alters_numerics;
  }
  return {fmt::format("The step goes from {} to {}, which is {:.2f} times as fast.", say_step(trials.baseline),
                      say_step(trials.best), trials.baseline.step_ns / trials.best.step_ns),
          fmt::format("Kept: {}. {}", fmt::join(kept, "; "),
                      alters_numerics ? "This alters numerics, so check the quality of a whole run."
                                      : "The arithmetic stays the same.")};
}

std::vector<std::string> notes_of(const Trials& trials) {
  std::vector<std::string> notes = {
      fmt::format("A step is {}. Intervals are for 95% confidence.", say_unit(trials.unit))};
  if (trials.baseline_drift) {
    notes.push_back(fmt::format("Drift is how far the first losses or outputs moved. Two plain runs differ by {}.",
                                say_drift(*trials.baseline_drift)));
    if (!trials.compares_commands) notes.back() += fmt::format(" The limit is {:.3g}%.", 100 * trials.drift_limit);
  }
  if (std::ranges::count(trials.trials, Trial::Outcome::kNotTried, &Trial::outcome) > 0)
    notes.emplace_back("To try the rest, raise --budget or name them with --changes.");
  return notes;
}

std::vector<TrialTable> tables_of(const Trials& trials) {
  if (trials.compares_commands) return {};
  std::vector<TrialTable> tables;
  for (const char* name : {"Same arithmetic", "Alters numerics"})
    tables.push_back({{name, "Step", "Margin", "Speed-up", "Start-up", "Memory", "Drift", "Result"}});
  for (const Trial& trial : trials.trials)
    tables[trial.alters_numerics ? 1 : 0].rows.push_back(trial_cells(trial, trials));
  std::erase_if(tables, [](const TrialTable& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace warpscope::view
