#include "recipes/recipe.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpscope {
namespace {

// The main process and the thread that pins memory need cores too, and each worker holds batches in memory.
int workers_for(const ProgramFacts& facts) { return std::clamp(static_cast<int>(facts.value("cores")) * 3 / 4, 1, 16); }

bool holds(std::string_view fact, const ProgramFacts& facts) {
  if (fact.starts_with('!')) return !holds(fact.substr(1), facts);
  if (fact == "has_spare_cores") return workers_for(facts) > facts.value("loader_workers");
  return facts.value(fact) != 0;
}

bool hold(const Recipe::Names& names, const ProgramFacts& facts) {
  return std::ranges::all_of(names, [&](std::string_view name) { return holds(name, facts); });
}

bool can_be_written(const Recipe& recipe, const ProgramFacts& facts) {
  return hold(recipe.needs, facts) && std::ranges::all_of(recipe.additions, [&](const Addition& addition) {
           const auto place = facts.places.find(std::string(addition.role));
           return place != facts.places.end() &&
                  (addition.form != Addition::Form::kContext || place->second.can_indent);
         });
}

// The share of the step that a recipe may save, for the time that its trial takes out of the budget.
double promise_of(const Recipe& recipe, const std::map<std::string, double>& savings_by_rule) {
  constexpr double kLargeShare = 0.25;
  constexpr double kSmallShare = 0.02;
  constexpr double kCostOfCompiling = 4;  // In plain runs.
  double share = 0;
  for (const auto& [rule, saved] : savings_by_rule) {
    if (std::ranges::count(recipe.rules, rule) > 0) share += saved;
  }
  return std::clamp(share, recipe.often_gains_much ? kLargeShare : kSmallShare, 1.0) /
         (recipe.compiles ? kCostOfCompiling : 1);
}

}  // namespace

const std::vector<Recipe>& all_recipes() {
  static const std::vector<Recipe> kAll = [] {
    std::vector<Recipe> recipes = pytorch_recipes();
    // A trainer's own argument is the better way to write a change, so it goes before PyTorch's.
    for (const Recipe& recipe : trainer_recipes()) {
      const auto twin = std::ranges::find(recipes, recipe.name, &Recipe::name);
      recipes.insert(twin != recipes.end() ? twin : recipes.begin(), recipe);
    }
    for (const auto& list : {jax_recipes(), cupy_recipes()}) recipes.insert(recipes.end(), list.begin(), list.end());
    return recipes;
  }();
  return kAll;
}

std::vector<std::string> recipe_names() {
  std::vector<std::string> names;
  for (const Recipe& recipe : all_recipes()) {
    if (std::ranges::count(names, recipe.name) == 0) names.emplace_back(recipe.name);
  }
  return names;
}

bool has_recipe_for(const Framework& framework, std::string_view rule) {
  const auto any_of = [&](const std::vector<Recipe>& recipes) {
    return std::ranges::any_of(recipes,
                               [&](const Recipe& recipe) { return std::ranges::count(recipe.rules, rule) > 0; });
  };
  if (&framework == &kJax) return any_of(jax_recipes());
  if (&framework == &kCuPy) return any_of(cupy_recipes());
  return (&framework == &kPyTorch || &framework == &kTransformers) && any_of(pytorch_recipes());
}

std::vector<const Recipe*> recipes_for(const ProgramFacts& facts, const std::map<std::string, double>& savings_by_rule,
                                       std::span<const std::string> asked_for) {
  const std::vector<std::string> all_names = recipe_names();
  std::vector<const Recipe*> chosen;
  for (const std::string& name : asked_for.empty() ? all_names : asked_for) {
    const auto found = std::ranges::find_if(all_recipes(), [&](const Recipe& recipe) {
      return recipe.name == name && can_be_written(recipe, facts) &&
             (!asked_for.empty() || hold(recipe.pays_if, facts));
    });
    if (found != all_recipes().end() && std::ranges::count(chosen, &*found) == 0) chosen.push_back(&*found);
  }
  if (asked_for.empty())
    std::ranges::stable_sort(chosen, std::greater{},
                             [&](const Recipe* recipe) { return promise_of(*recipe, savings_by_rule); });
  return chosen;
}

std::string code_of(const Addition& addition, const ProgramFacts& facts) {
  return fmt::format(fmt::runtime(addition.code), fmt::arg("model", facts.place(addition.role).name),
                     fmt::arg("device", holds("on_gpu", facts) ? "cuda" : "cpu"),
                     fmt::arg("workers", workers_for(facts)));
}

}  // namespace warpscope
