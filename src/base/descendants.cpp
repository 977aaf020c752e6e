#include "base/descendants.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace warpscope {
namespace {

struct RunningProcess {
  pid_t pid = 0;
  pid_t parent = 0;
  std::uint64_t start_time = 0;
};

// Reads the fields that proc_pid_stat(5) numbers 1, 4 and 22. The name in field 2 may hold any character.
std::optional<RunningProcess> running_process(const std::filesystem::path& folder) {
  std::ifstream file(folder / "stat");
  RunningProcess process;
  std::string rest;
  std::getline(file >> process.pid, rest, '\0');
  std::istringstream fields(rest.substr(rest.rfind(')') + 1));
  char state = 0;
  fields >> state >> process.parent;
  for (int field = 5; field < 22; ++field) fields >> rest;
  if (!(fields >> process.start_time) || state == 'Z') return std::nullopt;
  return process;
}

std::vector<RunningProcess> running_descendants_of(pid_t ancestor) {
  std::vector<RunningProcess> descendants;
  // A /proc that was mounted for another PID namespace uses our IDs for other processes.
  const std::optional<RunningProcess> self = running_process("/proc/self");
  if (!self || self->pid != getpid()) return descendants;

  std::map<pid_t, std::vector<RunningProcess>> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (const std::optional<RunningProcess> process = running_process(entry.path()))
      children[process->parent].push_back(*process);
  }
  for (std::vector<pid_t> parents{ancestor}; !parents.empty();) {
    const std::vector<RunningProcess> found = std::exchange(children[parents.back()], {});
    parents.pop_back();
    for (const RunningProcess& child : found) {
      descendants.push_back(child);
      parents.push_back(child.pid);
    }
  }
  return descendants;
}

}  // namespace

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::vector<pid_t> pids;
  for (const RunningProcess& process : running_descendants_of(ancestor)) pids.push_back(process.pid);
  return pids;
}

void Descendants::add_those_of(pid_t program) {
  for (const RunningProcess& process : running_descendants_of(program)) start_times_[process.pid] = process.start_time;
}

void Descendants::forget_ended() {
  std::erase_if(start_times_, [](const auto& entry) {
    const std::optional<RunningProcess> process = running_process("/proc/" + std::to_string(entry.first));
    return !process || process->start_time != entry.second;
  });
}

void Descendants::end(Duration limit) {
  forget_ended();
  for (const auto& [pid, start_time] : start_times_) kill(pid, SIGTERM);
  // Python's resource tracker ignores SIGTERM. It needs this time to remove the shared memory of the others.
  for (const Clock::time_point deadline = Clock::now() + limit; !start_times_.empty() && Clock::now() < deadline;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    forget_ended();
  }
  for (const auto& [pid, start_time] : std::exchange(start_times_, {})) kill(pid, SIGKILL);
}

}  // namespace warpscope
