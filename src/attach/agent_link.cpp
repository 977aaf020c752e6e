#include "attach/agent_link.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <cstring>
#include <thread>

#include "attach/library_loader.h"

namespace warpscope::attach {
namespace {

bool comes_true_within(Duration limit, const std::function<bool()>& condition) {
  for (const Clock::time_point deadline = Clock::now() + limit; !condition();
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

FileDescriptor open_mailbox(const OtherProcess& process) {
  const std::string name = fmt::format("/memfd:{} (deleted)", agent::kMailboxName);
  for (const std::filesystem::path& link : process.entries_of("fd")) {
    std::error_code closed;
    if (read_symlink(link, closed) == name && file_size(link, closed) == sizeof(agent::Mailbox))
      return FileDescriptor(open(link.c_str(), O_RDWR | O_CLOEXEC));
  }
  return FileDescriptor();
}

void require_to_see(const OtherProcess& process, const std::filesystem::path& path) {
  if (process.sees(path)) return;
  throw Error(
      fmt::format("process {} does not see {}, so it may be in a container or have a private /tmp. Run warpscope where "
                  "it runs, as with 'docker exec' or 'nsenter --all --target {}'",
                  process.pid(), path.string(), process.pid()));
}

void load_agent(const OtherProcess& process, const std::filesystem::path& library) {
  require_to_see(process, library);
  try {
    load_library(process, library);
  } catch (const DebuggingDenied& denied) {
    throw Error(
        fmt::format("process {} may not be debugged ({}). Use sudo, or give a container the capability SYS_PTRACE. Or "
                    "start the program with CUDA_INJECTION64_PATH={}, which needs neither",
                    process.pid(), denied.what(), library.string()));
  }
}

}  // namespace

AgentLink::AgentLink(OtherProcess process, const std::filesystem::path& library)
    : process_(std::move(process)), file_(open_mailbox(process_)) {
  constexpr Duration kTimeToLoad = std::chrono::seconds(5);
  if (!file_) load_agent(process_, library);
  if (!comes_true_within(kTimeToLoad, [&] { return file_ || (file_ = open_mailbox(process_)); }))
    throw Error(fmt::format("process {} did not load {}. Check that its user can read that file", process_.pid(),
                            library.string()));
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0)
    throw Error(fmt::format("another warpscope is attached to process {}", process_.pid()));
  void* mapped = mmap(nullptr, sizeof(agent::Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (mapped == MAP_FAILED) throw Error("cannot map the agent's mailbox: " + system_reason());
  mailbox_ = {static_cast<agent::Mailbox*>(mapped), [](agent::Mailbox* at) { munmap(at, sizeof *at); }};
}

void AgentLink::ask_to_collect(const std::filesystem::path& folder) {
  constexpr Duration kTimeToLeave = std::chrono::seconds(20);
  require_to_see(process_, folder);
  // An earlier launcher may have been killed, even before it woke the agent.
  mailbox_->wake_agent();
  if (!comes_true_within(kTimeToLeave, [this] { return is_done(); }))
    throw Error(fmt::format("process {} is still ending an earlier recording", process_.pid()));
  mailbox_->folder = {};
  folder.native().copy(mailbox_->folder.data(), mailbox_->folder.size() - 1);
  ++mailbox_->requests;
  mailbox_->wake_agent();
}

bool AgentLink::is_done() const { return mailbox_->answered == mailbox_->requests || !process_.is_running(); }

std::string AgentLink::failure() const {
  if (mailbox_->answered != mailbox_->requests) return "";
  return {mailbox_->failure.data(), strnlen(mailbox_->failure.data(), mailbox_->failure.size())};
}

}  // namespace warpscope::attach
