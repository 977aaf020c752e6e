#include "spool/run_folder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "base/build_id.h"
#include "spool/codec.h"
#include "spool/presence.h"
#include "spool/shared_file.h"

namespace warpscope::spool {

RunFolder::RunFolder(std::filesystem::path path)
    : path_(std::move(path)), switchboard_(map_shared_file<Switchboard>(path_ / "switchboard")) {}

FileDescriptor RunFolder::announce_launcher() const {
  FileDescriptor file(open((path_ / "launcher").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  mark_presence(file);
  return file;
}

bool RunFolder::has_launcher() const { return presence_in(path_ / "launcher").has_value(); }

std::optional<pid_t> RunFolder::launcher_pid() const {
  return presence_in(path_ / "launcher").value_or(Presence{}).pid;
}

void RunFolder::write_plan(const Plan& plan) const {
  write_file(path_ / "plan", std::string(build_id()) + encode(plan));
}

Plan RunFolder::read_plan() const {
  const std::string content = read_file(path_ / "plan");
  if (!content.starts_with(build_id()))
    throw Error(
        "this collector is from another build than the launcher. Install warpscope's bin and lib folders together");
  return decode<Plan>(std::string_view(content).substr(build_id().size()));
}

std::string RunFolder::claim_name(std::string_view identity, std::uint32_t run) const {
  const std::string stem = std::to_string(std::hash<std::string_view>{}(identity));
  for (int twin = 0;; ++twin) {
    std::string name = stem + "-" + std::to_string(twin);
    const std::filesystem::path claim = path_ / (name + ".run" + std::to_string(run));
    if (FileDescriptor(open(claim.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) return name;
    if (errno != EEXIST) throw Error("cannot write " + claim.string() + ": " + system_reason());
  }
}

std::vector<std::filesystem::path> RunFolder::spools() const {
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (entry.path().extension() == ".spool") found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace warpscope::spool
