// The sandbox's program, which runs a command so that it can change no file and leave no process behind. It guards
// against a program's ordinary writes, and is no defence against one that tries to get out.
#include <fcntl.h>
#include <fmt/format.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "base/descendants.h"
#include "base/error.h"
#include "base/process.h"
#include "sandbox/private_files.h"
#include "sandbox/protocol.h"

namespace warpscope::sandbox {
namespace {

// Root needs no user namespace, and in one it would lose the right to read the GPU's counters.
void enter_namespaces(int kinds) {
  if (unshare(kinds) == 0) return;
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(kinds | CLONE_NEWUSER) != 0) throw Error("cannot make a mount namespace: " + system_reason());
  write_file("/proc/self/setgroups", "deny");
  write_file("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
  write_file("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
}

// The ranks of a job find each other through it. If it cannot start, nothing is lost, and other programs still run.
void start_loopback() {
  const FileDescriptor control(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{.ifr_ifrn = {"lo"}, .ifr_ifru = {.ifru_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING}};
  ioctl(control.get(), SIOCSIFFLAGS, &request);
}

// A file that the user's shell has opened is a real one.
void drop_inherited_files() {
  dup2(FileDescriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    if (const int file = std::stoi(entry.path().filename()); file > STDERR_FILENO) fcntl(file, F_SETFD, FD_CLOEXEC);
  }
}

// This process is a subreaper, so even a daemon stays its descendant. Once the last has been reaped, the GPU's memory
// is free for the next run.
void end_all_descendants() {
  for (pid_t ended = 0; ended >= 0; ended = waitpid(-1, nullptr, WNOHANG)) {
    if (ended > 0) continue;
    Descendants descendants;
    descendants.add_those_of(getpid());
    descendants.end({});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

int run(const std::vector<std::string>& words) {
  if (words.size() < 2) throw Error("this program is a part of 'warpscope try'");
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  sigaddset(&awaited, SIGCHLD);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  setsid();  // Ctrl-C is for the launcher.

  const bool is_offline = words[1] == kOffline;
  enter_namespaces(CLONE_NEWNS | (is_offline ? CLONE_NEWNET : 0));
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (is_offline) start_loopback();
  make_files_private(std::filesystem::canonical(words[0]));
  if (words.size() == 2) return 0;

  drop_inherited_files();
  Child command({.command = {words.begin() + 2, words.end()}});
  while (!command.poll() && sigwaitinfo(&awaited, nullptr) != SIGTERM) {
  }
  if (!command.poll()) kill(command.pid(), SIGKILL);
  const int status = command.wait(std::chrono::minutes(1)).value_or(Ending{1}).status;
  end_all_descendants();
  return status;
}

}  // namespace
}  // namespace warpscope::sandbox

int main(int count, char** words) {
  dup2(STDOUT_FILENO, STDERR_FILENO);
  try {
    return warpscope::sandbox::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return warpscope::sandbox::kCannotStart;
  }
}
