#pragma once

#include <atomic>
#include <memory>

#include "base/files.h"
#include "model/plan.h"

namespace warpscope::spool {

// Mapped into the launcher and every collector, so it works with a full disk and costs a launch nothing to read.
struct Switchboard {
  std::atomic<std::uint32_t> collection;  // Odd while collecting. Only the launcher writes it.
  std::atomic<int> write_errno;           // Set by a collector that could not write its spool.
};

// The private folder through which the launcher and the collectors talk.
class RunFolder {
 public:
  // Opens an existing folder, and makes the switchboard if it has none.
  explicit RunFolder(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Switchboard& switchboard() const { return *switchboard_; }

  // The launcher keeps the result, so that collectors can tell when it has been killed.
  [[nodiscard]] FileDescriptor announce_launcher() const;
  [[nodiscard]] bool has_launcher() const;
  // As the calling process knows it. None if the launcher lies outside its PID namespace.
  [[nodiscard]] std::optional<pid_t> launcher_pid() const;

  void write_plan(const Plan& plan) const;
  // Throws Error if the launcher is of another build.
  [[nodiscard]] Plan read_plan() const;

  // A name for the calling process that is unique in this run, and the same for its counterpart in the next run.
  [[nodiscard]] std::string claim_name(std::string_view identity, std::uint32_t run) const;
  [[nodiscard]] std::filesystem::path spool_of(const std::string& name) const { return path_ / (name + ".spool"); }
  [[nodiscard]] std::vector<std::filesystem::path> spools() const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<Switchboard> switchboard_;
};

}  // namespace warpscope::spool
