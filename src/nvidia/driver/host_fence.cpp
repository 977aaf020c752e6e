#include "nvidia/driver/host_fence.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "base/files.h"

namespace warpscope::nvidia {
namespace {

// Shared with the signal handler, and so never destroyed.
struct State {
  std::atomic<bool> up = false;
  std::atomic<bool> breached = false;
  std::atomic<pid_t> owner = 0;
  std::atomic<std::uint64_t> changes = 0;  // Counts raisings and lowerings.
  std::atomic<int> readers = 0;            // Handlers that are looking at `pages`.
  std::vector<Span> pages;
  struct sigaction previous {};
  int installs = 0;
};
State& state = *new State;

bool set_access(int access) {
  bool all = true;
  for (const Span& span : state.pages) {
    all = mprotect(reinterpret_cast<void*>(span.address), span.bytes, access) == 0 && all;
  }
  return all;
}

void lower() {
  set_access(PROT_READ | PROT_WRITE);
  ++state.changes;
  state.up = false;
}

void pass_on(int signal, siginfo_t* info, void* context) {
  // A handler that the program put in front of ours passes faults back to us.
  static thread_local bool passing = false;
  const struct sigaction& previous = state.previous;
  const bool circular = passing && state.installs > 1;
  if (!circular && previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
    passing = true;
    if ((previous.sa_flags & SA_SIGINFO) != 0) {
      previous.sa_sigaction(signal, info, context);
    } else {
      previous.sa_handler(signal);
    }
    passing = false;
    return;
  }
  std::signal(signal, SIG_DFL);
  if (info->si_code <= 0) raise(signal);  // A real fault happens again by itself on return.
}

void on_fault(int signal, siginfo_t* info, void* context) {
  // The fence may have come down between a fault and its handler, so a fault is the program's own only if it happens
  // again with no change to the fence in between.
  static thread_local std::uint64_t changes_at_last_fault = 0;
  const int saved_errno = errno;
  const auto address = reinterpret_cast<Address>(info->si_addr);
  const bool denied = info->si_code == SEGV_ACCERR;

  ++state.readers;
  const bool fenced =
      denied && state.up && std::ranges::any_of(state.pages, [&](const Span& span) { return span.contains(address); });
  if (fenced && gettid() == state.owner) {  // It cannot wait for itself.
    state.breached = true;
    lower();
  }
  --state.readers;

  const std::uint64_t changes = state.changes;
  for (const timespec nap{0, 200'000}; fenced && state.up && state.changes == changes;) nanosleep(&nap, nullptr);
  const bool try_again = fenced || (denied && changes_at_last_fault != changes);
  changes_at_last_fault = changes;
  errno = saved_errno;
  if (!try_again) pass_on(signal, info, context);
}

// The handler stays for good, because a late fault must still find it. If the program has put in its own since,
// ours goes in front of that.
void install_handler() {
  struct sigaction current {};
  sigaction(SIGSEGV, nullptr, &current);
  if ((current.sa_flags & SA_SIGINFO) != 0 && current.sa_sigaction == on_fault) return;
  state.previous = current;
  if (state.installs++ == 0) {
    pthread_atfork(nullptr, nullptr, [] {  // The child has no thread that would lower it.
      if (state.up) lower();
    });
  }
  struct sigaction ours {};
  ours.sa_sigaction = on_fault;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(SIGSEGV, &ours, nullptr);
}

class PageFence final : public HostFence {
 public:
  explicit PageFence(std::span<const Span> pages) : empty_(pages.empty()) {
    if (empty_) return;
    while (state.readers > 0) sched_yield();
    state.pages.assign(pages.begin(), pages.end());
    state.breached = false;
    state.owner = gettid();
    install_handler();
    ++state.changes;
    state.up = true;
    if (set_access(PROT_NONE)) return;
    const std::string why = system_reason();
    lower();
    throw Error("cannot keep host threads off pinned or managed memory during a replay: " + why);
  }
  PageFence(const PageFence&) = delete;
  PageFence& operator=(const PageFence&) = delete;
  ~PageFence() override {
    if (!empty_) lower();
  }

  [[nodiscard]] bool intact() const override { return empty_ || !state.breached; }

 private:
  bool empty_;
};

}  // namespace

std::unique_ptr<HostFence> fence_pages(std::span<const Span> pages) { return std::make_unique<PageFence>(pages); }

}  // namespace warpscope::nvidia
