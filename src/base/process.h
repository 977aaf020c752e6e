#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/basics.h"
#include "base/files.h"

namespace warpscope {

// How a process ended.
struct Ending {
  int status = 0;  // As a shell gives it: 128 + N for a signal.
  int signal = 0;
};

class Child {
 public:
  struct Setup {
    std::vector<std::string> command;
    std::map<std::string, std::string> variables;  // Set on top of our own.
    bool output_to_errors = false;
    std::filesystem::path output_file;  // If there is one, standard error is discarded.
  };

  // Throws UsageError if the program cannot be started.
  explicit Child(const Setup& setup);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Kills it, if it still runs.
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  std::optional<Ending> poll();
  // Nothing if it still runs at the limit.
  std::optional<Ending> wait(Duration limit);

 private:
  pid_t pid_ = 0;
  std::optional<Ending> ending_;
};

// Our own environment as NAME=value, with these variables set or, if they have no value, left out.
std::vector<std::string> environment_with(const std::map<std::string, std::optional<std::string>>& changes);
// As exec takes them, with a null at the end.
std::vector<char*> pointers_to(std::vector<std::string>& words);

// Searches PATH, as a shell does.
std::optional<std::filesystem::path> find_program(const std::string& name);

// A private folder that is removed with all that it holds. If its process is killed, the next one to be made removes
// it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  FileDescriptor lock_;  // On the folder, for as long as it is in use.
};

}  // namespace warpscope
