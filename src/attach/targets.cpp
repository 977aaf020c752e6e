#include "attach/targets.h"

#include <fmt/format.h>
#include <grp.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/descendants.h"
#include "base/error.h"

namespace warpscope::attach {
namespace {

// The driver starts threads with such names. A forked child, such as a data loader's worker, has its library but none
// of those.
bool has_driver_threads(const OtherProcess& process) {
  return std::ranges::any_of(process.entries_of("task"), [&](const std::filesystem::path& thread) {
    std::string name;
    std::ifstream(thread / "comm") >> name;
    return name.starts_with("cuda") && thread.filename() != process.folder().filename();
  });
}

bool has_driver(const OtherProcess& process) {
  return std::ranges::any_of(
      process.mappings(), [](const OtherProcess::Mapping& each) { return each.file_name.starts_with("libcuda.so"); });
}

bool are_ranks_of_one_job(const OtherProcess& one, const OtherProcess& other) {
  constexpr const char* kLocalRanks[] = {"LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                         "SLURM_LOCALID"};
  const auto tells_them_apart = [&](const char* name) {
    return one.variable(name) && other.variable(name) && one.variable(name) != other.variable(name);
  };
  return one.status("PPid") == other.status("PPid") && std::ranges::any_of(kLocalRanks, tells_them_apart) &&
         one.variable("MASTER_PORT") == other.variable("MASTER_PORT");
}

std::set<pid_t> job_of(const OtherProcess& named) {
  std::set<pid_t> job{named.pid()};
  for (const pid_t relative : descendants_of(std::stoi("0" + named.status("PPid")))) {
    if (are_ranks_of_one_job(named, OtherProcess(relative))) job.insert(relative);
  }
  for (const pid_t rank : std::set(job)) {
    for (const pid_t descendant : descendants_of(rank)) job.insert(descendant);
  }
  job.erase(getpid());
  return job;
}

}  // namespace

std::vector<OtherProcess> find_targets(pid_t named, bool whole_job) {
  // Tools such as htop also show the IDs of threads.
  const OtherProcess process(std::stoi("0" + OtherProcess(named).status("Tgid")));
  if (!process.is_running()) throw UsageError(fmt::format("--pid: there is no process {}", named));
  std::vector<OtherProcess> targets;
  for (const pid_t pid : whole_job ? job_of(process) : std::set{process.pid()}) {
    const OtherProcess candidate(pid);
    if (has_driver_threads(candidate) && has_driver(candidate)) targets.push_back(candidate);
  }
  if (!targets.empty()) return targets;
  if (has_driver(process)) return {process};
  if (process.mappings().empty())
    throw UsageError(
        fmt::format("--pid: process {} may not be inspected. Run warpscope as its user, or with sudo", named));
  throw UsageError(fmt::format("--pid: process {} does not use CUDA{}. nvidia-smi lists the processes that do", named,
                               whole_job ? ", and none of its children does" : ""));
}

bool become_owner_of(const OtherProcess& process) {
  const auto user = static_cast<uid_t>(std::stoul("0" + process.status("Uid")));
  const auto group = static_cast<gid_t>(std::stoul("0" + process.status("Gid")));
  if (geteuid() != 0 || user == 0) return false;
  if (setgroups(0, nullptr) != 0 || setgid(group) != 0 || setuid(user) != 0)
    throw Error(fmt::format("cannot become user {}, whose process {} is: {}", user, process.pid(), system_reason()));
  return true;
}

}  // namespace warpscope::attach
