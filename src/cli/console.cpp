#include "cli/console.h"

#include <unistd.h>

#include <iostream>

#include "cli/output_files.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {

Console::Console(const Arguments& arguments)
    : results_(&std::cout), status_(&std::cerr), quiet_(arguments.flag("quiet")) {
  const std::string log = arguments.text("log-file", "stdout");
  if (log == "stderr") {
    results_ = &std::cerr;
  } else if (log == "stdout") {
    on_terminal_ = isatty(STDOUT_FILENO) != 0;
  } else {
    const std::filesystem::path path = NamePattern(log, "log-file").expand();
    check_not_an_input(path, "log-file", arguments);
    log_.open(path);
    if (!log_) throw UsageError("--log-file: cannot write " + path.string() + ": " + system_reason());
    results_ = &log_;
  }
  if (!arguments.flag("json")) status_ = results_;
}

// One write for each line, so that it does not mix with the program's output.
void Console::line(std::ostream& out, std::string_view prefix, std::string_view text) {
  show_progress("");
  out << std::string(prefix) + render::printable(text) + '\n' << std::flush;
}

void Console::status(std::string_view text) {
  if (!quiet_) line(*status_, "==PROF== ", text);
}

void Console::warning(std::string_view text) { line(*status_, "==WARNING== ", text); }

void Console::error(std::string_view text) {
  line(*status_, "==ERROR== ", text);
  if (status_ == &log_) line(std::cerr, "==ERROR== ", text);
}

void Console::show_progress(const std::string& bar) {
  if (bar == bar_ || quiet_ || isatty(STDERR_FILENO) == 0) return;
  bar_ = bar;
  std::cerr << "\r\033[K" + bar + "\r" << std::flush;
}

void Console::finish() {
  show_progress("");
  if (!results_->flush()) throw Error("cannot write the results: " + system_reason());
}

}  // namespace warpscope::cli
