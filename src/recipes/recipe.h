#pragma once

#include <span>
#include <string_view>

#include "model/frameworks/framework.h"
#include "recipes/program_facts.h"

// A recipe is a change that can be written as a few lines of Python, and so can be tried. Each framework's recipes are
// one file of this folder. They lie apart from its adapter, which is loaded into the program.
namespace warpscope {

// Some code, and the role of the place where it goes. In the code, {model} stands for the model's name there, {device}
// for the type of its device, and {workers} for the number of loader workers that suits the host.
struct Addition {
  enum class Form : std::uint8_t {
    kLine,     // A statement of its own.
    kContext,  // What follows `with`. The place's statement becomes its body.
    kKeyword   // "name=value" for the place's call, in place of any value that it has.
  };

  std::string_view role;
  Form form;
  std::string_view code;
  std::string_view module;  // That the code needs imported.
};

// Recipes of one name are ways of writing one change. The first that fits the program is used.
struct Recipe {
  using Names = std::vector<std::string_view>;

  std::string_view name;
  std::string_view summary;
  std::string_view group;  // The recipes of a group are alternatives. Empty for one that goes with any other.
  bool alters_numerics = true;
  bool compiles = false;          // Its first steps may take minutes.
  bool often_gains_much = false;  // So it is tried early even if `advise` has not seen a reason.
  Names rules;                    // The changes of `advise` that it carries out.
  // Facts, with "!" before one that must not hold. Without the first it would be wrong, and without the others futile.
  Names needs;
  Names pays_if;
  std::vector<Addition> additions;
};

std::vector<Recipe> pytorch_recipes();
std::vector<Recipe> trainer_recipes();
std::vector<Recipe> jax_recipes();
std::vector<Recipe> cupy_recipes();

const std::vector<Recipe>& all_recipes();
// Each name once.
std::vector<std::string> recipe_names();
// Whether a change that `advise` gives in this framework can be tried.
bool has_recipe_for(const Framework& framework, std::string_view rule);

// The recipes to try on a program, the most promising first. The savings are those that `advise` expects, as shares of
// the step. If `asked_for` names any recipes, the result is those that can be written, in that order.
std::vector<const Recipe*> recipes_for(const ProgramFacts& facts, const std::map<std::string, double>& savings_by_rule,
                                       std::span<const std::string> asked_for);

// An addition's code for one program.
std::string code_of(const Addition& addition, const ProgramFacts& facts);

}  // namespace warpscope
