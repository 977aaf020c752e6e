#include "trials/search.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace warpscope::trials {
namespace {

using enum Trial::Outcome;

constexpr double kLeastGain = 1.02;  // Less is not worth a line.
constexpr double kBeyondLuck = 1.5;
constexpr double kIntervalConfidence = 0.95;
// A search judges many recipes, and some of them several times.
constexpr double kSearchConfidence = 0.99;

// The program with some recipes written in, and its runs so far.
struct Version {
  Combination recipes;
  std::vector<Run> runs;  // Only those that have a timing.
  std::vector<RunTiming> timings;
  std::optional<Run> failed;

  // Returns whether the run has a timing.
  bool add(const Run& run) {
    if (!run.timing) {
      failed = run;
      return false;
    }
    runs.push_back(run);
    timings.push_back(*run.timing);
    return true;
  }
  [[nodiscard]] bool has_failed() const { return failed && !failed->was_cut_short; }
  [[nodiscard]] bool is_finite() const { return std::ranges::all_of(runs, &Run::is_finite); }
  [[nodiscard]] double speedup_over(const Version& other) const {
    return mean_step_ns(other.timings) / mean_step_ns(timings);
  }
  [[nodiscard]] std::optional<double> drift_from(const Version& other) const {
    return drift_of(runs.back().values, other.runs.front().values);
  }
};

RunSpread spread_of(const std::deque<Version>& versions) {
  RunSpread spread;
  for (const Version& version : versions) spread.add_version(version.timings);
  return spread;
}

// The start-up is that of the first run, since later ones find what it has compiled.
MeasuredStep measured(const Version& version, const RunSpread& spread) {
  if (version.runs.empty()) return {};
  const double step_ns = mean_step_ns(version.timings);
  const double margin = spread.margin_of(version.timings, kIntervalConfidence);
  return {.step_ns = step_ns,
          .low_ns = step_ns / margin,
          .high_ns = step_ns * margin,
          .startup_ns = version.runs.front().startup_ns,
          .memory_bytes = version.runs.front().memory_bytes,
          .runs = static_cast<std::uint32_t>(version.runs.size())};
}

Trials baseline_of(const Version& plain, const RunSpread& spread) {
  Trials results{.unit = plain.runs.front().unit, .baseline = measured(plain, spread)};
  // The very first run also fills the caches that every trial then finds.
  results.baseline.startup_ns = plain.runs.back().startup_ns;
  if (plain.runs.size() > 1) results.baseline_drift = plain.drift_from(plain);
  results.best = results.baseline;
  return results;
}

// With so few runs, an interval is wide enough to hide a tenfold gain. One that dwarfs all noise so far needs none.
bool is_far_beyond_spread(const Version& version, const Version& rival, const std::deque<Version>& versions) {
  constexpr double kTimesWidestRange = 4;
  double widest = std::log(kLeastGain);
  bool has_range = false;
  for (const Version& each : versions) {
    if (each.timings.size() < 2) continue;
    const auto [fastest, slowest] = std::ranges::minmax(each.timings, {}, &RunTiming::step_ns);
    widest = std::max(widest, std::log(slowest.step_ns / fastest.step_ns));
    has_range = true;
  }
  const double change = std::abs(std::log(version.speedup_over(rival)));
  return has_range && change > std::log(kBeyondLuck) && change > kTimesWidestRange * widest;
}

// Fills in the figures, and says whether the version ran at all and whether it is faster.
void judge_time(Trial& trial, const Version& version, const Version& rival, const RunSpread& spread,
                double confidence) {
  if (version.has_failed() || version.runs.empty()) {
    trial.outcome = version.has_failed() ? kFailed : kNotTried;
    trial.reason = version.failed.value_or(Run{}).failure;
    return;
  }
  trial.step = measured(version, spread);
  trial.speedup = version.speedup_over(rival);
  trial.is_real = std::max(trial.speedup, 1 / trial.speedup) >= kLeastGain &&
                  spread.differ(version.timings, rival.timings, confidence);
  trial.outcome = !trial.is_real ? kNoGain : trial.speedup > 1 ? kKept : kSlower;
}

class Search {
 public:
  Search(const SearchSetup& setup, const Run& first_plain) : setup_(setup), versions_(1), best_(&versions_.front()) {
    plain().add(first_plain);
  }

  Trials run() {
    plain().add(setup_.run({}));
    for (const Recipe* recipe : setup_.recipes) try_recipe(*recipe);
    // Every run has added to what is known of the spread.
    const RunSpread spread = spread_of(versions_);
    Trials results = baseline_of(plain(), spread);
    results.drift_limit = drift_limit();
    for (std::size_t index = 0; index < trials_.size(); ++index) {
      if (trials_[index].step.runs > 0) trials_[index].step = measured(versions_[index + 1], spread);
    }
    results.trials = trials_;
    results.best = measured(*best_, spread);
    results.best_code = lines_to_paste(best_->recipes, setup_.facts);
    return results;
  }

 private:
  Version& plain() { return versions_.front(); }

  // A program whose plain runs already differ, as through atomics, gets room for that.
  double drift_limit() { return setup_.drift_limit + 2 * plain().drift_from(plain()).value_or(0); }

  void try_recipe(const Recipe& recipe) {
    Version& version = versions_.emplace_back();
    Trial trial{.name = std::string(recipe.name),
                .summary = std::string(recipe.summary),
                .alters_numerics = recipe.alters_numerics,
                .code = lines_to_paste({&recipe}, setup_.facts)};
    for (const Recipe* kept : best_->recipes) {
      if (!recipe.group.empty() && kept->group == recipe.group) continue;
      version.recipes.push_back(kept);
      trial.on_top_of.emplace_back(kept->name);
    }
    version.recipes.push_back(&recipe);

    version.add(setup_.run(version.recipes));
    Trial judged = judge(trial, version);
    while (needs_another_run(judged, version) && best_->add(setup_.run(best_->recipes))) {
      version.add(setup_.run(version.recipes));
      judged = judge(trial, version);
    }
    if (judged.outcome == kKept) keep(version, judged);
    trials_.push_back(judged);
    setup_.on_judged(judged);
  }

  // More runs are made by turns with the version to beat, since the host's load may have changed since that one ran.
  // They go to a gain that is still within the spread, and to one that a single lucky run could explain.
  [[nodiscard]] bool needs_another_run(const Trial& trial, const Version& version) const {
    constexpr std::size_t kMostRuns = 3;
    if (version.failed || version.runs.size() == kMostRuns) return false;
    if (trial.outcome == kKept) return version.runs.size() == 1 && trial.speedup < kBeyondLuck;
    return trial.outcome == kNoGain && trial.speedup >= kLeastGain &&
           spread_of(versions_).differ(version.timings, best_->timings, 0.5);
  }

  Trial judge(Trial trial, const Version& version) {
    judge_time(trial, version, *best_, spread_of(versions_), kSearchConfidence);
    if (trial.step.runs == 0) return trial;
    if (!trial.is_real && trial.outcome == kNoGain && is_far_beyond_spread(version, *best_, versions_)) {
      trial.is_real = true;
      trial.outcome = trial.speedup > 1 ? kKept : kSlower;
    }
    trial.drift = version.drift_from(plain());
    if (plain().is_finite() && !version.is_finite()) {
      trial.outcome = kNotFinite;
    } else if (trial.alters_numerics && trial.drift.value_or(0) > drift_limit()) {
      trial.outcome = kDrifted;
    } else if (trial.alters_numerics && !trial.drift && trial.outcome == kKept) {
      trial.outcome = kUnchecked;
    }
    return trial;
  }

  void keep(Version& version, const Trial& winner) {
    best_ = &version;
    for (Trial& earlier : trials_) {
      if (earlier.outcome == kKept && std::ranges::count(winner.on_top_of, earlier.name) == 0)
        earlier.outcome = kReplaced;
    }
  }

  const SearchSetup& setup_;
  std::deque<Version> versions_;  // The plain one, and then one for each trial.
  Version* best_;
  std::vector<Trial> trials_;
};

}  // namespace

Trials search(const SearchSetup& setup, const Run& first_plain) { return Search(setup, first_plain).run(); }

// The number of runs is fixed, since stopping at the first real difference would find some by chance. The confidence is
// high, because people repeat this after every edit.
Trials compare_commands(const std::function<Run(bool is_new)>& run, const Run& first_old) {
  constexpr std::size_t kRuns = 10;
  constexpr double kConfidence = 0.999;
  std::deque<Version> versions(2);
  Version& old_version = versions.front();
  Version& new_version = versions.back();
  old_version.add(first_old);
  // In the order old, new, new, old, a machine that slows down over time favours neither.
  for (std::size_t index = 1; index < kRuns; ++index) {
    const bool is_new = index % 4 == 1 || index % 4 == 2;
    if (!(is_new ? new_version : old_version).add(run(is_new))) break;
  }
  const RunSpread spread = spread_of(versions);
  Trials results = baseline_of(old_version, spread);
  results.compares_commands = true;
  Trial& trial = results.trials.emplace_back(Trial{.name = "new"});

  judge_time(trial, new_version, old_version, spread, kConfidence);
  if (trial.step.runs == 0) return results;
  trial.drift = new_version.drift_from(old_version);
  if (old_version.is_finite() && !new_version.is_finite()) trial.outcome = kNotFinite;
  if (trial.outcome == kKept) results.best = trial.step;
  return results;
}

}  // namespace warpscope::trials
