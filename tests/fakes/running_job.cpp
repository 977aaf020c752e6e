// A program to attach to. It prints its process ID, runs until SIGTERM, and then prints what went wrong, or "right".
//   running_job kernels | graph OWN   steps on the fake driver
//   running_job busy OWN FOREIGN      unloads the library FOREIGN whenever it appears, and prints a line each time
//   running_job in-handler | in-loader
// In the first three, other threads allocate, load the library OWN, fork and take signals without a pause.
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <iostream>
#include <thread>

#include "fakes/script.h"

namespace warpscope::fake {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> is_over = false;
std::atomic<int> signals_taken = 0;
std::atomic<const char*> fault = nullptr;

void require(bool holds, const char* otherwise) {
  if (!holds) fault = otherwise;
}

void announce() { std::cout << getpid() << '\n' << std::flush; }

// As the driver's own threads do. Its one system call must return once, with all registers as they were.
void wait_like_the_driver(int ending) {
  pthread_setname_np(pthread_self(), "cuda-fake");
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGTERM, SIGRTMIN, SIGCHLD}) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  std::vector<char> room(std::size_t{1} << 16U);
  stack_t alternate{room.data(), 0, room.size()};
  sigaltstack(&alternate, nullptr);

  const std::array<std::uint64_t, 6> before = {1, 2, 3, 4, 5, 6};
  std::array<std::uint64_t, 6> after{};
  pollfd event{ending, POLLIN, 0};
  long result = SYS_poll;
  asm volatile(
      "vmovdqu (%[before]), %%ymm0; mov 32(%[before]), %%r8; mov 40(%[before]), %%r9; syscall;"
      "vmovdqu %%ymm0, (%[after]); mov %%r8, 32(%[after]); mov %%r9, 40(%[after]); vzeroupper"
      : "+a"(result)
      : "D"(&event), "S"(1L), "d"(-1L), [before] "r"(before.data()), [after] "r"(after.data())
      : "rcx", "r11", "r8", "r9", "xmm0", "memory");
  require(result == 1, "a system call failed");
  require(before == after, "a register changed");
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  require(sigismember(&blocked, SIGTERM) == 1 && sigismember(&blocked, SIGUSR1) == 0, "the signal mask changed");
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, &alternate);
  require(alternate.ss_sp == room.data() && alternate.ss_size == room.size(), "the alternate stack changed");
}

std::jthread again_and_again(std::function<void()> work) {
  return std::jthread([work = std::move(work)] {
    while (!is_over) {
      work();
      std::this_thread::sleep_for(500us);
    }
  });
}

void allocate() {
  std::vector<std::vector<char>> blocks;
  for (std::size_t bytes = 1; bytes < std::size_t{1} << 18U; bytes *= 3) blocks.emplace_back(bytes, 'x');
}

void fork_and_wait() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  int status = 1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  require(status == 0, "a child failed");
  std::this_thread::sleep_for(5ms);
}

// Real-time signals are queued, so none may be lost.
void take_a_signal() {
  const int before = signals_taken;
  sigqueue(getpid(), SIGRTMIN, {});
  for (int tries = 0; signals_taken == before && tries < 100'000; ++tries) std::this_thread::sleep_for(100us);
  require(signals_taken == before + 1, "a signal was lost");
}

void unload_if_loaded(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) return;
  dlclose(library);
  dlclose(library);
  std::cout << "unloaded\n" << std::flush;
}

void run_steps(bool as_graph) {
  Outcome outcome;
  require(cuInit(0) == CUDA_SUCCESS, "CUDA did not start");
  Script script(outcome);
  const CUdeviceptr total = script.buffer(1);
  const CUdeviceptr addend = script.buffer(2);
  void* pinned = nullptr;
  script.expect(cuMemAllocHost(&pinned, kBufferBytes));
  CUstream stream = script.stream();
  const auto enqueue_kernels = [&] {
    script.enqueue("mix", total, addend, stream);
    script.enqueue("busy", total, addend, stream, 1);
  };
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  script.expect(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  enqueue_kernels();
  script.expect(cuStreamEndCapture(stream, &graph));
  script.expect(cuGraphInstantiateWithFlags(&executable, graph, 0));
  announce();

  for (std::uint64_t expected = 1; !is_over;) {
    as_graph ? script.expect(cuGraphLaunch(executable, stream)) : enqueue_kernels();
    script.expect(cuMemcpyAsync(reinterpret_cast<CUdeviceptr>(pinned), total, kBufferBytes, stream));
    script.expect(cuStreamSynchronize(stream));
    for (int kernel = 0; kernel < 2; ++kernel) expected = 3 * expected + 3;
    require(static_cast<Buffer*>(pinned)->front() == expected, "a result changed");
    std::this_thread::sleep_for(2ms);
  }
  require(outcome.failed_calls.empty(), "a driver call failed");
  require(violations().empty(), "the fake driver was misused");
  require(!counters_are_held() && !has_subscriber(), "CUPTI was not given back");
}

void wait_for_ever(int /*signal*/) {
  announce();
  poll(nullptr, 0, -1);
}

void run_job(const std::vector<std::string>& words) {
  std::signal(SIGTERM, [](int) { is_over = true; });
  std::signal(SIGRTMIN, [](int) { ++signals_taken; });
  const int ending = eventfd(0, EFD_CLOEXEC);
  const std::jthread waiter(wait_like_the_driver, ending);
  const std::jthread others[] = {again_and_again(allocate), again_and_again(fork_and_wait),
                                 again_and_again(take_a_signal),
                                 again_and_again([&] { dlclose(dlopen(words.at(1).c_str(), RTLD_NOW)); })};
  if (words[0] == "busy") {
    announce();
    again_and_again([&] { unload_if_loaded(words.at(2)); }).join();
  } else {
    run_steps(words[0] == "graph");
  }
  eventfd_write(ending, 1);
}

}  // namespace
}  // namespace warpscope::fake

int main(int count, char** words) try {
  using namespace warpscope::fake;
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.at(0) == "in-handler") {
    std::signal(SIGUSR1, wait_for_ever);
    std::raise(SIGUSR1);
  } else if (arguments[0] == "in-loader") {
    dl_iterate_phdr(
        [](dl_phdr_info*, std::size_t, void*) {
          wait_for_ever(0);
          return 1;
        },
        nullptr);
  } else {
    run_job(arguments);
  }
  std::cout << (fault != nullptr ? fault.load() : "right") << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
