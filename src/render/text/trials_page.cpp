#include "render/text/trials_page.h"

#include <sstream>

#include "render/text/plain_text.h"
#include "view/trials.h"
#include "view/values.h"

namespace warpscope::render {
namespace {

void print_trial_table(std::ostream& out, const Trials& trials, bool alters_numerics) {
  std::vector<std::string> heads = view::trial_heads();
  heads.insert(heads.begin(), alters_numerics ? "Alters numerics" : "Same arithmetic");
  TextTable table(heads, "lrrrrrrl");
  bool has_rows = false;
  for (const Trial& trial : trials.trials) {
    if (trial.alters_numerics != alters_numerics) continue;
    std::vector<std::string> cells = view::cells_of(trial, trials);
    cells.insert(cells.begin(), trial.name);
    table.add(cells);
    has_rows = true;
  }
  if (has_rows) table.print(out, 0);
}

}  // namespace

void print_trials(std::ostream& out, const Trials& trials) {
  if (!trials.compares_commands) {
    for (const bool alters_numerics : {false, true}) print_trial_table(out, trials, alters_numerics);
  }
  for (const std::string& note : view::notes_of(trials)) print_wrapped(out, note, 0);
  out << '\n';
  for (const std::string& line : view::answer_of(trials)) print_wrapped(out, line, 0);
  if (!trials.best_code.empty()) out << '\n';
  // Code is neither wrapped nor indented, so that it can be pasted.
  std::istringstream code(trials.best_code);
  for (std::string line; std::getline(code, line);) out << view::printable(line) << '\n';
}

}  // namespace warpscope::render
