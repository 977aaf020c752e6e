// The agent's library. One of the program's threads is held while it loads, so it only starts a thread of its own, and
// that thread loads the collector.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "agent/mailbox.h"

namespace warpscope::agent {
namespace {

int mailbox_file = -1;
std::array<char, PATH_MAX> collector_path;

// Returns when the collection is over, with a message if it failed.
const char* collect_into(const char* folder) {
  void* collector = dlopen(collector_path.data(), RTLD_NOW);
  void* attach = collector != nullptr ? dlsym(collector, "warpscope_attach") : nullptr;
  return attach != nullptr ? reinterpret_cast<const char* (*)(const char*)>(attach)(folder) : dlerror();
}

void* serve(void* shared) {
  pthread_setname_np(pthread_self(), "warpscope");
  Mailbox& mailbox = *static_cast<Mailbox*>(shared);
  for (;;) {
    mailbox.await_request(mailbox.answered);
    const std::uint32_t request = mailbox.requests;
    if (request == mailbox.answered) continue;
    mailbox.folder.back() = 0;
    const char* failure = collect_into(mailbox.folder.data());
    std::snprintf(mailbox.failure.data(), mailbox.failure.size(), "%s", failure != nullptr ? failure : "");
    mailbox.answered = request;
  }
}

// The program may change its directory, so the path is made absolute now.
bool locate_collector() {
  Dl_info self{};
  std::array<char, PATH_MAX> folder{};
  if (dladdr(&mailbox_file, &self) == 0 || realpath(self.dli_fname, folder.data()) == nullptr) return false;
  *std::strrchr(folder.data(), '/') = 0;
  return std::snprintf(collector_path.data(), collector_path.size(), "%s/libwarpscope_inject.so", folder.data()) <
         PATH_MAX;
}

bool start_serving() {
  if (ftruncate(mailbox_file, sizeof(Mailbox)) != 0) return false;
  void* shared = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, mailbox_file, 0);
  if (shared == MAP_FAILED) return false;
  // The thread inherits this mask, and so takes none of the program's signals.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, nullptr, serve, shared) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return has_started;
}

void close_mailbox() {
  close(mailbox_file);
  mailbox_file = -1;
}

// A failure leaves no mailbox, which the launcher reports.
[[gnu::constructor]] void start_agent() {
  if (!locate_collector()) return;
  mailbox_file = memfd_create(kMailboxName, MFD_CLOEXEC);
  if (!start_serving()) close_mailbox();
  pthread_atfork(nullptr, nullptr, close_mailbox);  // A child has no agent.
}

}  // namespace
}  // namespace warpscope::agent

// The driver calls this if CUDA_INJECTION64_PATH names the agent. Loading it was all that was wanted.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept { return 1; }
