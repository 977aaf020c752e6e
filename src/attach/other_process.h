#pragma once

#include <sys/types.h>

#include <optional>
#include <span>

#include "base/files.h"

namespace warpscope::attach {

// Another process, as /proc shows it. Once it has ended, what is read of it is empty.
class OtherProcess {
 public:
  struct Mapping {
    Address start = 0;
    Address end = 0;
    std::string access;     // Such as "r-xp".
    std::string file_name;  // Without its folder.
  };

  explicit OtherProcess(pid_t pid) : pid_(pid), folder_("/proc/" + std::to_string(pid)) {}

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  // The value of a line of /proc/PID/status, such as "PPid". Of several values, the first.
  [[nodiscard]] std::string status(std::string_view key) const;
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] std::vector<std::string> command() const { return words_in("cmdline"); }
  // As the process was started with it.
  [[nodiscard]] std::optional<std::string> variable(const std::string& name) const;
  // The paths in one of its folders, such as "task" or "fd".
  [[nodiscard]] std::vector<std::filesystem::path> entries_of(const char* name) const;
  [[nodiscard]] std::vector<Mapping> mappings() const;
  // Whether it finds the same file at this absolute path as we do. One in another container may not.
  [[nodiscard]] bool sees(const std::filesystem::path& path) const;

  // These two need the right to debug it, and return false if not all could be copied.
  [[nodiscard]] bool read(Address from, std::span<std::byte> into) const;
  [[nodiscard]] bool write(Address to, std::span<const std::byte> content) const;
  // Empty if it cannot be read.
  template <class Item>
  [[nodiscard]] std::vector<Item> read_array(Address from, std::size_t count) const {
    std::vector<Item> items(count);
    return read(from, std::as_writable_bytes(std::span(items))) ? items : std::vector<Item>();
  }

 private:
  [[nodiscard]] std::vector<std::string> words_in(const char* file) const;

  pid_t pid_;
  std::filesystem::path folder_;
};

}  // namespace warpscope::attach
