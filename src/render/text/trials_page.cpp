#include "render/text/trials_page.h"

#include <sstream>

#include "render/text/plain_text.h"
#include "view/trials.h"
#include "view/values.h"

namespace warpscope::render {

void print_trials(std::ostream& out, const Trials& trials) {
  for (const view::TrialTable& each : view::tables_of(trials)) {
    TextTable table(each.heads, "lrrrrrrl");
    for (const std::vector<std::string>& row : each.rows) table.add(row);
    table.print(out, 0);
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
