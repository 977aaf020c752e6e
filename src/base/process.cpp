#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "base/error.h"
#include "base/files.h"

namespace warpscope {
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::optional<std::string>>& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) variables.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

Child::Child(const Setup& setup) {
  std::vector<std::string> variables = environment_with({setup.variables.begin(), setup.variables.end()});

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (setup.output_to_errors) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (!setup.output_file.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, setup.output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  // The launcher blocks the signals that it waits for, and the program must not inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::vector<std::string> command = setup.command;
  errno = posix_spawnp(&pid_, command[0].c_str(), &actions, &attributes, pointers_to(command).data(),
                       pointers_to(variables).data());
  const std::string reason = errno == 0 ? "" : system_reason();
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (!reason.empty())
    throw UsageError("cannot start " + command[0] + ": " + reason + ". Check that it runs by itself");
}

Child::~Child() {
  if (ending_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<Ending> Child::wait(Duration limit) {
  constexpr Duration kBetweenPolls = std::chrono::milliseconds(2);
  const Clock::time_point deadline = Clock::now() + limit;
  while (!poll() && Clock::now() < deadline) std::this_thread::sleep_for(kBetweenPolls);
  return poll();
}

std::optional<Ending> Child::poll() {
  constexpr int kSignalBase = 128;
  int status = 0;
  if (!ending_ && waitpid(pid_, &status, WNOHANG) != 0) {
    ending_ =
        WIFSIGNALED(status) ? Ending{kSignalBase + WTERMSIG(status), WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
  }
  return ending_;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  std::istringstream folders(name.find('/') != std::string::npos ? "." : environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0 && !is_directory(path)) return path;
  }
  return std::nullopt;
}

namespace {
// A file that is made once its folder is locked, so a folder that has it and no lock has lost its process. It names the
// host, because a lock on a folder is local to one host even on a shared file system.
std::string marker_name() { return ".locked-on-" + host_name(); }

FileDescriptor lock_folder(const std::filesystem::path& path) {
  FileDescriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return folder && flock(folder.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : FileDescriptor();
}

void remove_abandoned_folders(const std::filesystem::path& parent) {
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(parent, ignored), end; entry != end; entry.increment(ignored)) {
    struct stat marker {};
    if (!entry->path().filename().string().starts_with("warpscope-") ||
        lstat((entry->path() / marker_name()).c_str(), &marker) != 0 || marker.st_uid != geteuid())
      continue;
    if (const FileDescriptor lock = lock_folder(entry->path())) remove_all(entry->path(), ignored);
  }
}
}  // namespace

TemporaryFolder::TemporaryFolder() {
  const std::string parent = environment("TMPDIR");
  std::string name = std::filesystem::absolute(parent.empty() ? "/tmp" : parent) / "warpscope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Error("cannot make the folder " + name + ": " + system_reason() + ". Set TMPDIR to one that can be written");
  path_ = name;
  lock_ = lock_folder(path_);
  if (lock_) FileDescriptor(openat(lock_.get(), marker_name().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  remove_abandoned_folders(path_.parent_path());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace warpscope
