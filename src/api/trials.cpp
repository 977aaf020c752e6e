#include "api/trials.h"

#include <fmt/format.h>

#include "analysis/changes/step_advice.h"
#include "api/request.h"
#include "api/sections.h"
#include "api/step_timer.h"
#include "base/error.h"
#include "view/trials.h"

namespace warpscope::api {
namespace {

void check_try_options(const TryOptions& options) {
  if (options.budget <= Duration::zero())
    throw UsageError("--budget: give the seconds that all runs may take, such as 300");
  if (!options.against.empty() && !options.changes.empty())
    throw UsageError("--against compares two commands as they are, so leave out --changes");
  const std::vector<std::string> names = recipe_names();
  for (const std::string& name : options.changes) {
    if (std::ranges::count(names, name) == 0)
      throw UsageError(fmt::format("--changes: '{}' is not known. Choose from {}", name, fmt::join(names, ", ")));
  }
}

std::map<std::string, double> savings_by_rule(const std::optional<Profile>& recording) {
  std::map<std::string, double> savings;
  if (!recording) return savings;
  const Analyzer analyzer(*recording, selection_of({}, recording->settings));
  const StepAdvice advice = advise_on_step(analyzer).value_or(StepAdvice{});
  for (const Change& change : advice.changes) savings[change.rule] += change.saves_ns / advice.time.wall_ns;
  return savings;
}

std::string label_of(const Combination& recipes) {
  std::vector<std::string_view> names;
  for (const Recipe* recipe : recipes) names.push_back(recipe->name);
  return recipes.empty() ? "the program as it is" : fmt::format("with {}", fmt::join(names, " + "));
}

Trials search_changes(StepTimer& timer, const std::vector<std::string>& command, const TryOptions& options,
                      Observer& observer) {
  const trials::Run first = timer.start(command);
  // The user may go on editing while the trials run, and the places are those of this text.
  std::map<std::string, std::string> sources;
  for (const auto& [role, place] : timer.facts().places) sources[place.file] = read_file(place.file);

  const trials::SearchSetup setup{
      .recipes = recipes_for(timer.facts(), savings_by_rule(timer.recording()), options.changes),
      .facts = timer.facts(),
      .drift_limit = options.drift_limit,
      .run =
          [&](const Combination& recipes) {
            StepTimer::Job job{.command = command,
                               .edited_files = edited_files(recipes, timer.facts(),
                                                            [&](const std::string& path) { return sources.at(path); })};
            job.edited_files.insert(sources.begin(), sources.end());
            return timer.time(label_of(recipes), job, std::ranges::any_of(recipes, &Recipe::compiles));
          },
      .on_judged =
          [&](const Trial& trial) {
            if (trial.outcome != Trial::Outcome::kNotTried) observer.status(view::sentence_on(trial));
          }};
  for (const std::string& name : options.changes) {
    if (std::ranges::count(setup.recipes, name, &Recipe::name) == 0)
      observer.warning(name + " is left out: it does not suit this program, or its place is in no file of yours");
  }
  return trials::search(setup, first);
}

Trials compare_with_old(StepTimer& timer, const std::vector<std::string>& command, const std::string& old_line) {
  const std::vector<std::string> old_command = {"/bin/sh", "-c", old_line};
  return trials::compare_commands(
      [&](bool is_new) {
        return timer.time(is_new ? "the new command" : "the old command", {.command = is_new ? command : old_command},
                          is_new);
      },
      timer.start(old_command));
}

}  // namespace

Profile try_changes(const RunOptions& program, const TryOptions& options, Observer& observer,
                    const std::function<bool()>& should_stop) {
  check_try_options(options);
  check_program(program);
  StepTimer timer(program.installation, options, observer, should_stop);
  const bool compares = !options.against.empty();
  Trials trials = compares ? compare_with_old(timer, program.command, options.against)
                           : search_changes(timer, program.command, options, observer);
  Profile profile;
  if (!compares) profile = timer.recording().value_or(Profile{});
  profile.settings = request_of(program).settings;
  profile.trials = std::move(trials);
  return profile;
}

}  // namespace warpscope::api
