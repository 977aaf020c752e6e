#pragma once

#include <cstdio>
#include <memory>

#include "base/process.h"
#include "render/text/live_page.h"

struct screen;  // NOLINT(readability-identifier-naming): ncurses' SCREEN.

namespace warpscope::cli {

// Takes over the terminal at standard output. What this process and its children print there meanwhile goes to a file,
// and is printed when the terminal is given back. There can be only one.
class FullScreen {
 public:
  // Without `reads_keys`, standard input is left to the program. Throws UsageError if the terminal is of no known type.
  explicit FullScreen(bool reads_keys);
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;
  ~FullScreen();

  // The last lines that were printed come below the sections, and then the footer.
  void show(std::vector<render::LiveSection> sections, std::string footer);
  // Also redraws if the terminal has changed its size.
  bool was_asked_to_leave();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void draw() const;
  [[nodiscard]] std::vector<std::string> last_printed_lines() const;

  TemporaryFolder folder_;
  std::filesystem::path printed_ = folder_.path() / "printed";
  File terminal_;
  File keys_;
  screen* screen_;
  std::map<int, FileDescriptor> diverted_;  // What each standard stream was before.
  std::vector<render::LiveSection> sections_;
  std::string footer_;
};

}  // namespace warpscope::cli
