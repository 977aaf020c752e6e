#include <csignal>
#include <iostream>

#include "cli/manual.h"
#include "cli/verbs.h"

namespace warpscope::cli {
namespace {

int dispatch(const Command& command, Console& console) {
  if (command.wants_help) {
    print_help(console.results(), command.verb);
    return 0;
  }
  if (command.wants_version) {
    console.results() << "warpscope " WARPSCOPE_VERSION "\n";
    return 0;
  }
  if (!command.generate.empty()) {
    generate(console.results(), command.generate);
    return 0;
  }
  if (!command.questions.empty()) return answer_questions(command, console);
  if (command.verb == kDiff) return diff_reports(command, console);
  if (command.verb == kTop) return show_live(command, console);
  if (command.verb == kTry) return try_changes(command, console);
  if (command.verb == kMerge) return merge_reports(command, console);
  if (command.verb == kCapture) return capture_launch(command, console);
  if (command.verb == kRerun) return rerun_capture(command, console);
  if (command.verb == kCalibrate) return calibrate(command, console);
  if (command.verb == kDoctor) return doctor(command, console);
  if (!command.import.empty() && (!command.run.top || (command.run.command.empty() && !command.run.caller)))
    return show_report(command, console);
  return run_program(command, console);
}

int execute(std::vector<std::string> words) {
  const Arguments arguments(std::move(words));
  try {
    const Command command = command_of(arguments);
    Console console(command);
    const int status = dispatch(command, console);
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
  // A write beyond the file size limit then fails, and is cleaned up. Unlike ignoring it, this does not pass to
  // children.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  try {
    return warpscope::cli::execute({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << "==ERROR== " << warpscope::view::printable(error.what()) << '\n';
    return dynamic_cast<const warpscope::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
