#pragma once

#include <fstream>
#include <ostream>

#include "cli/arguments.h"

namespace warpscope::cli {

// Where results and status lines go.
class Console {
 public:
  // Throws UsageError if the log file cannot be written.
  explicit Console(const Arguments& arguments);

  [[nodiscard]] std::ostream& results() { return *results_; }
  [[nodiscard]] bool results_on_terminal() const { return on_terminal_; }

  void status(std::string_view text);
  void warning(std::string_view text);
  void error(std::string_view text);
  // On standard error, if that is a terminal. Any other line takes it away.
  void show_progress(const std::string& bar);
  // Throws Error if the results could not all be written.
  void finish();

 private:
  void line(std::ostream& out, std::string_view prefix, std::string_view text);

  std::ofstream log_;
  std::ostream* results_;
  std::ostream* status_;
  bool quiet_;
  bool on_terminal_ = false;
  std::string bar_;
};

}  // namespace warpscope::cli
