#pragma once

#include <functional>

#include "base/process.h"

namespace warpscope::trials {

// The launcher's side of the sandbox, in which a program can change no file and, by default, reach no other host.
class Sandbox {
 public:
  struct Job {
    std::vector<std::string> command;
    std::map<std::string, std::string> variables;
    std::map<std::string, std::string> edited_files;  // What the program reads in their place, by their real paths.
  };

  // Throws Error, with the cause and the remedy, if this machine allows no sandbox.
  Sandbox(std::filesystem::path program, bool allows_network);

  // The one place where what a job writes is real. It is removed with this object.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

  // Asks `should_end` many times a second. Returns how the job ended, or nothing if we ended it. Either way none of its
  // processes is left.
  std::optional<Ending> run(const Job& job, const std::function<bool()>& should_end);

  // The last lines that the last job printed.
  [[nodiscard]] std::vector<std::string> last_output(std::size_t most_lines) const;

 private:
  std::filesystem::path program_;
  bool allows_network_;
  TemporaryFolder folder_;
};

}  // namespace warpscope::trials
