#include "cli/full_screen.h"

#define NCURSES_NOMACROS  // Otherwise names such as `move` and `erase` are macros.
#include <curses.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/split.hpp>
#include <clocale>
#include <fstream>
#include <iostream>

#include "base/error.h"
#include "view/values.h"

namespace warpscope::cli {
namespace {

int private_copy_of(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

void draw_line(int row, const std::string& text, attr_t style) {
  wmove(stdscr, row, 0);
  wclrtoeol(stdscr);
  wattrset(stdscr, static_cast<int>(style));
  waddstr(stdscr, view::shortened(view::printable(text), static_cast<std::size_t>(COLS)).c_str());
}

}  // namespace

FullScreen::FullScreen(bool reads_keys)
    : terminal_(fdopen(private_copy_of(STDOUT_FILENO), "w"), std::fclose),
      keys_(reads_keys ? fdopen(private_copy_of(STDIN_FILENO), "r") : std::fopen("/dev/null", "re"), std::fclose) {
  const FileDescriptor file(open(printed_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!file) throw Error(fmt::format("cannot write {}: {}", printed_.string(), system_reason()));
  std::setlocale(LC_CTYPE, "");
  screen_ = newterm(nullptr, terminal_.get(), keys_.get());
  if (screen_ == nullptr)
    throw UsageError(fmt::format(
        "the terminal's type '{}' is not known. Set TERM=xterm, or pipe the output through cat", environment("TERM")));
  if (reads_keys) cbreak();
  noecho();
  nodelay(stdscr, true);
  typeahead(-1);
  curs_set(0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (isatty(stream) == 0) continue;
    diverted_.emplace(stream, private_copy_of(stream));
    dup2(file.get(), stream);
  }
}

FullScreen::~FullScreen() {
  endwin();
  delscreen(screen_);
  for (const auto& [stream, before] : diverted_) dup2(before.get(), stream);
  // Inserting an empty buffer would mark the stream as failed.
  if (std::ifstream printed(printed_); printed.peek() != EOF) std::cout << printed.rdbuf() << std::flush;
}

void FullScreen::show(std::vector<render::LiveSection> sections, std::string footer) {
  sections_ = std::move(sections);
  footer_ = std::move(footer);
  draw();
}

bool FullScreen::was_asked_to_leave() {
  const int key = wgetch(stdscr);
  if (key == KEY_RESIZE) draw();
  return key == 'q';
}

std::vector<std::string> FullScreen::last_printed_lines() const {
  constexpr std::streamoff kLastBytes = 4096;
  constexpr std::ptrdiff_t kMostLines = 3;
  std::ifstream file(printed_, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, static_cast<std::streamoff>(file.tellg()) - kLastBytes));
  const std::string text(std::istreambuf_iterator<char>(file), {});
  std::vector<std::string> lines;
  boost::split(lines, text, [](char each) { return each == '\n' || each == '\r'; });
  std::erase(lines, "");
  return {lines.end() - std::min(kMostLines, std::ssize(lines)), lines.end()};
}

void FullScreen::draw() const {
  constexpr int kFewestRowsWithOutput = 20;
  render::LiveSection output{"Output", last_printed_lines()};
  const bool shows_output = LINES >= kFewestRowsWithOutput && !output.rows.empty();
  const std::size_t height = static_cast<std::size_t>(LINES - 1) - (shows_output ? output.rows.size() + 1 : 0);
  std::vector<render::LiveSection> sections = render::cut_to_height(sections_, height);
  if (shows_output) sections.push_back(std::move(output));

  werase(stdscr);
  int row = 0;
  for (const render::LiveSection& section : sections) {
    draw_line(row++, fmt::format("{:<{}}", section.heading, COLS), A_REVERSE);
    for (const std::string& text : section.rows) draw_line(row++, text, A_NORMAL);
  }
  draw_line(LINES - 1, footer_, A_BOLD);
  wrefresh(stdscr);
}

}  // namespace warpscope::cli
