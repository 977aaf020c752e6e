// Choosing and judging, on a made-up program whose runs cost nothing.
#include "trials/search.h"

#include <cmath>
#include <random>

#include "support.h"

namespace warpscope::trials {
namespace {

using namespace warpscope::test;
using enum Trial::Outcome;

struct Effect {
  double speedup = 1;
  double loss = 2;
  bool fails = false;
};

class MadeUpProgram {
 public:
  MadeUpProgram(double deviation, unsigned seed) : random_(seed), noise_(0, deviation) {}

  Run run(const Effect& effect) {
    if (runs_left == 0) return {.failure = "the budget ran out", .was_cut_short = true};
    --runs_left;
    if (effect.fails) return {.failure = "it ended with status 1"};
    return {.timing = RunTiming{100e6 / effect.speedup * std::exp(noise_(random_))},
            .values = has_values ? std::vector{effect.loss} : std::vector<double>{},
            .is_finite = std::isfinite(effect.loss)};
  }

  Trials search_with(const std::vector<std::pair<std::string, Effect>>& effects) {
    SearchSetup setup{.drift_limit = 0.05, .on_judged = [](const Trial&) {}};
    for (const char* role : {"loop", "model", "model_call", "loader", "lightning_trainer"})
      setup.facts.places[role] = {.file = "train.py", .line = 9, .name = "model", .modules = {"torch"}};
    for (const auto& [name, effect] : effects)
      setup.recipes.push_back(&*std::ranges::find(all_recipes(), name, &Recipe::name));
    setup.run = [&](const Combination& recipes) {
      Effect together;
      for (const Recipe* recipe : recipes) {
        const Effect& effect = effects.at(std::ranges::find(setup.recipes, recipe) - setup.recipes.begin()).second;
        together = {together.speedup * effect.speedup, together.loss * effect.loss / 2, together.fails || effect.fails};
      }
      return run(together);
    };
    return search(setup, run({}));
  }

  std::size_t runs_left = 1000;
  bool has_values = true;

 private:
  std::mt19937 random_;
  std::normal_distribution<double> noise_;
};

std::vector<Trial::Outcome> outcomes_of(const Trials& results) {
  std::vector<Trial::Outcome> outcomes;
  outcomes.reserve(results.trials.size());
  for (const Trial& trial : results.trials) outcomes.push_back(trial.outcome);
  return outcomes;
}

TEST(Search, KeepsWhatWinsAndTriesTheNextOnTop) {
  const Trials results = MadeUpProgram(0.002, 1).search_with(
      {{"tf32", {2.7}}, {"bf16", {0.3}}, {"cudnn-benchmark", {1.0}}, {"gc-freeze", {1.25}}});
  EXPECT_THAT(outcomes_of(results), ElementsAre(kKept, kSlower, kNoGain, kKept));
  EXPECT_THAT(results.trials[1].on_top_of, IsEmpty());
  EXPECT_THAT(results.trials[3].on_top_of, ElementsAre("tf32"));
  EXPECT_LT(results.best.low_ns, 100e6 / 2.7 / 1.25);
  EXPECT_GT(results.best.high_ns, 100e6 / 2.7 / 1.25);
  EXPECT_EQ(
      results.best_code,
      "# Before the statement at train.py:9:\ntorch.set_float32_matmul_precision(\"high\")\nimport gc\ngc.freeze()\n");
}

TEST(Search, ABetterAlternativeTakesAWinnersPlace) {
  const Trials results = MadeUpProgram(0.002, 1).search_with({{"compile", {1.5}}, {"compile-graphs", {3}}});
  EXPECT_THAT(outcomes_of(results), ElementsAre(kReplaced, kKept));
  EXPECT_THAT(results.best_code, Not(HasSubstr("compile()")));
}

TEST(Search, KeepsNothingThatIsFastAndWrong) {
  const Trials results = MadeUpProgram(0.002, 1).search_with(
      {{"tf32", {3, 2.2}}, {"bf16", {3, NAN}}, {"compile", {.fails = true}}, {"cudnn-benchmark", {2, 2.02}}});
  EXPECT_THAT(outcomes_of(results), ElementsAre(kDrifted, kNotFinite, kFailed, kKept));
  EXPECT_NEAR(results.trials[0].drift.value_or(0), 0.1, 1e-9);
}

TEST(Search, WithNoValuesKeepsOnlyWhatLeavesTheArithmeticAlone) {
  MadeUpProgram program(0.002, 1);
  program.has_values = false;
  EXPECT_THAT(outcomes_of(program.search_with({{"tf32", {3}}, {"gc-freeze", {2}}})), ElementsAre(kUnchecked, kKept));
}

TEST(Search, GivesTheResultsSoFarWhenTheBudgetEnds) {
  MadeUpProgram program(0.002, 1);
  program.runs_left = 3;
  const Trials results = program.search_with({{"tf32", {3}}, {"gc-freeze", {2}}});
  EXPECT_THAT(outcomes_of(results), ElementsAre(kKept, kNotTried));
  EXPECT_EQ(results.trials[1].reason, "the budget ran out");
}

TEST(Search, OnANoisyHostFindsALargeGainAndSeldomAFalseOne) {
  int found = 0;
  int imagined = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Trials results = MadeUpProgram(0.08, seed).search_with({{"tf32", {2}}, {"gc-freeze", {1}}});
    found += static_cast<int>(results.trials[0].outcome == kKept);
    imagined += static_cast<int>(results.trials[1].outcome == kKept);
  }
  EXPECT_GE(found, 198);
  EXPECT_LE(imagined, 6);
}

TEST(Search, KeepsATenfoldGainOnItsFirstRun) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    MadeUpProgram program(0.1, seed);
    program.runs_left = 3;
    EXPECT_THAT(outcomes_of(program.search_with({{"tf32", {10}}})), ElementsAre(kKept)) << seed;
  }
}

TEST(Commands, OfOneSpeedSeldomDifferAndATenthIsFound) {
  const auto count_real = [](double deviation, double speedup) {
    int real = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
      MadeUpProgram program(deviation, seed);
      const auto run = [&](bool is_new) { return program.run({is_new ? speedup : 1}); };
      real += static_cast<int>(compare_commands(run, run(false)).trials.at(0).is_real);
    }
    return real;
  };
  for (const double deviation : {0.002, 0.02, 0.15}) EXPECT_LE(count_real(deviation, 1), 4) << deviation;
  EXPECT_GE(count_real(0.015, 1.1), 990);
}

TEST(Recipes, ThatTheRecordingSupportsComeFirstAndThoseThatWouldBeWrongNever) {
  ProgramFacts facts{.values = {{"on_gpu", 1}, {"has_float32_weights", 1}, {"trains", 1}, {"cores", 16}}};
  for (const char* role : {"loop", "model", "model_call", "loader"}) facts.places[role] = {.can_indent = true};
  const auto names = [&](const std::map<std::string, double>& savings, const Words& asked_for) {
    Words found;
    for (const Recipe* recipe : recipes_for(facts, savings, asked_for)) found.emplace_back(recipe->name);
    return found;
  };
  EXPECT_EQ(names({}, {}).front(), "tf32");
  facts.values["has_convolutions"] = 1;
  EXPECT_EQ(names({{"fp32-matmul", 0.1}, {"layout-conversion", 0.4}}, {}).front(), "channels-last");
  // Compiling could use up the budget, so it waits for a setting that may gain as much.
  EXPECT_THAT(names({{"launch-bound", 0.6}}, {}),
              ElementsAre("tf32", "compile-graphs", "compile", "channels-last", "cudnn-benchmark", "gc-freeze"));
  // The dataset may be iterable, the model is called from inside a library's loop, and it trains.
  EXPECT_THAT(names({}, {"loader-workers", "bf16", "half"}), IsEmpty());
}

}  // namespace
}  // namespace warpscope::trials
