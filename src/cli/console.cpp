#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "cli/output_files.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {
std::string bar_of(const api::Progress& progress) {
  if (!progress.knows_total) {
    return fmt::format("{} launches so far, pass {}/{}. Quicker: warpscope advise", progress.finished_launches,
                       progress.pass + 1, progress.passes);
  }
  constexpr std::size_t kCells = 24;
  const std::string filled(static_cast<std::size_t>(progress.fraction * kCells), '#');
  std::string bar = fmt::format("[{:<{}}] {}/{} launches, pass {}/{}", filled, kCells, progress.finished_launches,
                                progress.known_launches, progress.pass + 1, progress.passes);
  const double spent = std::chrono::duration<double>(progress.elapsed).count();
  if (progress.fraction > 0) bar += fmt::format(", {:.0f} s left", spent * (1 - progress.fraction) / progress.fraction);
  return bar;
}
}  // namespace
Console::Console(const Command& command)
    : results_(&std::cout),
      status_(&std::cerr),
      quiet_(command.is_quiet),
      lists_launches_(command.verb == kProfile && command.format != render::Format::kCsv) {
  const std::string& log = command.outputs.log;
  if (log == "stderr") {
    results_ = &std::cerr;
  } else if (log == "stdout") {
    on_terminal_ = isatty(STDOUT_FILENO) != 0;
  } else {
    const std::filesystem::path path = NamePattern(log, "log-file").expand();
    check_not_an_input(path, "log-file", command.outputs);
    check_not_a_report(path, "log-file");
    log_.open(path);
    if (!log_) throw UsageError("--log-file: cannot write " + path.string() + ": " + system_reason());
    results_ = &log_;
  }
  // Scripts take the first line of a report's CSV for its header.
  const bool is_for_parsers = command.format == render::Format::kJson ||
                              (command.format == render::Format::kCsv && command.run.command.empty());
  if (!is_for_parsers) status_ = results_;
  winsize size{};
  if (on_terminal_ && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) render::set_width(*results_, size.ws_col);
  for (const std::string& text : command.warnings) warning(text);
}

// One write for each line, so that it does not mix with the program's output.
void Console::line(std::ostream& out, std::string_view prefix, std::string_view text) {
  progress(std::nullopt);
  out << std::string(prefix) + view::printable(text) + '\n' << std::flush;
}

void Console::status(std::string_view text) {
  if (!quiet_) line(*status_, "==PROF== ", text);
}

void Console::warning(std::string_view text) { line(*status_, "==WARNING== ", text); }

void Console::error(std::string_view text) {
  line(*status_, "==ERROR== ", text);
  if (status_ == &log_) line(std::cerr, "==ERROR== ", text);
}

void Console::launch_measured(std::string_view kernel, std::uint64_t index, std::uint32_t passes) {
  if (!lists_launches_) return;
  status(fmt::format("Profiling \"{}\" - {}: {} {}", kernel, index, passes, passes == 1 ? "pass" : "passes"));
}

void Console::progress(const std::optional<api::Progress>& progress) {
  const std::string bar = progress ? bar_of(*progress) : "";
  if (bar == bar_ || quiet_ || isatty(STDERR_FILENO) == 0) return;
  bar_ = bar;
  std::cerr << "\r\033[K" + bar + "\r" << std::flush;
}

void Console::finish() {
  progress(std::nullopt);
  if (!results_->flush()) throw Error("cannot write the results: " + system_reason());
}

}  // namespace warpscope::cli
