#pragma once

#include <fstream>

#include "cli/command.h"

namespace warpscope::cli {

// Where results and status lines go.
class Console final : public api::Observer {
 public:
  // Throws UsageError if the log file cannot be written.
  explicit Console(const Command& command);

  [[nodiscard]] std::ostream& results() { return *results_; }
  [[nodiscard]] bool results_on_terminal() const { return on_terminal_; }
  // Throws Error if the results could not all be written.
  void finish();

  void status(std::string_view text) override;
  void warning(std::string_view text) override;
  void error(std::string_view text) override;
  void launch_measured(std::string_view kernel, std::uint64_t index, std::uint32_t passes) override;
  // A bar on standard error, if that is a terminal. Any other line takes it away.
  void progress(const std::optional<api::Progress>& progress) override;

 private:
  void line(std::ostream& out, std::string_view prefix, std::string_view text);

  std::ofstream log_;
  std::ostream* results_;
  std::ostream* status_;
  bool quiet_;
  bool lists_launches_;
  bool on_terminal_ = false;
  std::string bar_;
};

}  // namespace warpscope::cli
