#include "engine/copies/runner_process.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/build_id.h"
#include "base/process.h"
#include "base/threads.h"
#include "spool/codec.h"  // encode
#include "spool/presence.h"

// glibc's other name for clone. ThreadSanitizer takes any call by the usual one for a fork, and corrupts its own state.
extern "C" int clone_unintercepted(int (*body)(void*), void* stack, int flags, void* argument, ...) __asm__("__clone");

namespace warpscope {
namespace {
using namespace std::chrono_literals;

constexpr Duration kBetweenLooks = 1ms;
constexpr Duration kLongestDeath = 5s;

struct Spawn {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
  int error = ECHILD;
};

// A child that sends no signal at its end is also hidden from wait(). Running a program would undo that, so the child
// only starts the runner and ends, which leaves the runner to init.
void spawn_through_hidden_child(Spawn& spawn) {
  const auto in_child = [](void* shared) {
    Spawn& what = *static_cast<Spawn*>(shared);
    pid_t ignored = 0;
    what.error = posix_spawn(&ignored, what.arguments[0], &what.actions, &what.attributes, what.arguments.data(),
                             what.environment.data());
    return 0;
  };
  constexpr std::size_t kStackWords = kMiB / sizeof(std::max_align_t);
  std::vector<std::max_align_t> stack(kStackWords);
  // The child shares our memory, so none of the program's handlers may run in it.
  const SignalsBlocked blocked;
  const pid_t child = clone_unintercepted(in_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &spawn);
  if (child < 0) {
    spawn.error = errno;
  } else {
    waitpid(child, nullptr, __WALL);
  }
}

// It gets a session of its own, out of reach of the terminal's signals. It closes the program's files itself.
void start(const RunnerSetup& setup, const std::string& stem, const FileDescriptor& store) {
  std::vector<std::string> arguments = {setup.program, stem};
  std::vector<std::string> environment = setup.environment;
  Spawn spawn{pointers_to(arguments), pointers_to(environment)};
  posix_spawn_file_actions_init(&spawn.actions);
  posix_spawn_file_actions_adddup2(&spawn.actions, store.get(), kStoreDescriptor);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&spawn.actions, stream, "/dev/null", O_RDWR, 0);

  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&spawn.attributes);
  posix_spawnattr_setsigmask(&spawn.attributes, &none);
  posix_spawnattr_setflags(&spawn.attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  spawn_through_hidden_child(spawn);
  posix_spawn_file_actions_destroy(&spawn.actions);
  posix_spawnattr_destroy(&spawn.attributes);
  if (spawn.error != 0)
    throw Error("cannot start " + setup.program.string() + ": " + std::generic_category().message(spawn.error));
}
}  // namespace
RunnerProcess::RunnerProcess(const RunnerSetup& setup, std::string stem, const FileDescriptor& store)
    : stem_(std::move(stem)), requests_(requests_file(stem_)), replies_(replies_file(stem_)) {
  spool::mark_presence(requests_.file());
  requests_.append(build_id());
  start(setup, stem_, store);
}

// One that has not marked its presence yet ends when it finds ours gone.
RunnerProcess::~RunnerProcess() {
  try {
    const Clock::time_point deadline = Clock::now() + kLongestDeath;
    while (const std::optional<spool::Presence> runner = spool::presence_in(replies_.path())) {
      if (!runner->pid || Clock::now() > deadline) break;
      kill(*runner->pid, SIGKILL);
      std::this_thread::sleep_for(kBetweenLooks);
    }
    std::filesystem::remove(requests_file(stem_));
    std::filesystem::remove(replies_.path());
  } catch (const std::exception&) {
    // The files go with the run's folder.
  }
}

void RunnerProcess::run(const Batch& batch, Duration longest_silence, Clock::time_point deadline,
                        const std::function<bool(RunnerReply)>& consume) {
  if (!requests_.append(spool::encode(batch))) throw Error("cannot write to it: " + system_reason());
  bool wants_more = true;
  Clock::time_point last_heard = Clock::now();
  for (;;) {
    // Asked first, so that its last words are read before it counts as dead.
    const bool is_dead = has_answered_ && !spool::presence_in(replies_.path());
    replies_.read_new([&](std::string_view frame) {
      has_answered_ = true;
      last_heard = Clock::now();
      if (wants_more) wants_more = consume(spool::decode<RunnerReply>(frame));
    });
    if (!wants_more) break;
    if (is_dead) throw Error("it was killed, or crashed");
    if (Clock::now() > std::min(deadline, last_heard + longest_silence)) throw Error("it stopped answering");
    std::this_thread::sleep_for(kBetweenLooks);
  }
  replies_.discard_read();
}

RunnerSetup runner_setup(const std::filesystem::path& program, const std::filesystem::path& cupti,
                         const std::filesystem::path& driver_folder) {
  const std::string libraries = environment("LD_LIBRARY_PATH");
  return {program,
          environment_with({{"CUDA_INJECTION64_PATH", std::nullopt},
                            {"NVTX_INJECTION64_PATH", std::nullopt},
                            {"LD_PRELOAD", std::nullopt},
                            {"WARPSCOPE_CUPTI", absolute(cupti).string()},
                            {"LD_LIBRARY_PATH", driver_folder.string() + (libraries.empty() ? "" : ":" + libraries)}})};
}

}  // namespace warpscope
