#include "spool/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "spool/codec.h"

namespace warpscope::spool {

RunFolder::RunFolder(std::filesystem::path path) : path_(std::move(path)) {
  const std::filesystem::path board = path_ / "switchboard";
  if (!exists(board)) write_file(board, std::string(sizeof(Switchboard), '\0'));
  const FileDescriptor file(open(board.c_str(), O_RDWR | O_CLOEXEC));
  void* mapped = mmap(nullptr, sizeof(Switchboard), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) throw Error("cannot map " + board.string() + ": " + system_reason());
  switchboard_.reset(static_cast<Switchboard*>(mapped), [](Switchboard* at) { munmap(at, sizeof(Switchboard)); });
}

FileDescriptor RunFolder::announce_launcher() const {
  FileDescriptor file(open((path_ / "switchboard").c_str(), O_RDWR | O_CLOEXEC));
  flock(file.get(), LOCK_EX);
  return file;
}

bool RunFolder::has_launcher() const {
  const FileDescriptor file(open((path_ / "switchboard").c_str(), O_RDONLY | O_CLOEXEC));
  return file ? flock(file.get(), LOCK_SH | LOCK_NB) != 0 : errno != ENOENT;
}

void RunFolder::write_plan(const Plan& plan) const { write_file(path_ / "plan", encode(plan)); }

Plan RunFolder::read_plan() const { return decode<Plan>(read_file(path_ / "plan")); }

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
