#include <iostream>

#include "cli/manual.h"
#include "cli/verbs.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

int dispatch(const Arguments& arguments, Console& console) {
  if (arguments.flag("help")) {
    print_help(console.results());
  } else if (arguments.flag("version")) {
    console.results() << "warpscope " WARPSCOPE_VERSION "\n";
  } else if (arguments.has("generate")) {
    generate(console.results(), arguments.text("generate"));
  } else if (!answer_question(arguments, console)) {
    if (arguments.flag("csv") && arguments.flag("json"))
      throw UsageError("--csv and --json cannot both be printed. Choose one");
    if (arguments.verb() == kDiff) return diff_reports(arguments, console);
    if (arguments.verb() == kMerge) return merge_reports(arguments, console);
    if (arguments.verb() == kCalibrate) return calibrate(arguments, console);
    if (arguments.verb() == kDoctor) return doctor(arguments, console);
    return arguments.has("import") && !arguments.has("top") ? show_report(arguments, console)
                                                            : run_program(arguments, console);
  }
  return 0;
}

int run(std::vector<std::string> words) {
  const Arguments arguments(std::move(words));
  try {
    Console console(arguments);
    const int status = dispatch(arguments, console);
    console.finish();
    return status;
  } catch (const UsageError& error) {
    throw UsageError(arguments.locate(error.what()));
  }
}

}  // namespace
}  // namespace warpscope::cli

int main(int count, char** words) {
  std::ios::sync_with_stdio(false);
  try {
    return warpscope::cli::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << "==ERROR== " << warpscope::render::printable(error.what()) << '\n';
    return dynamic_cast<const warpscope::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
