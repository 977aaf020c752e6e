#include "attach/library_loader.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>

#include "attach/glibc.h"
#include "attach/signal_frame.h"

namespace warpscope::attach {
namespace {

using namespace std::chrono_literals;

// What the kernel leaves in rax when it has interrupted a call that it will repeat.
constexpr std::int64_t kRestartUnlessHandled = -514;
constexpr std::array<std::int64_t, 4> kRestartCodes = {-512, -513, kRestartUnlessHandled, -516};

struct SystemCall {
  std::int64_t number = -1;
  std::array<std::uint64_t, 6> arguments{};
};

// Whether it only waits, and can be made again with the same meaning: its limit is none, absolute, or counted down in
// memory. libc makes none of these while it holds a lock of its allocator, whose own waits are plain FUTEX_WAITs.
bool is_repeatable_wait(const SystemCall& call) {
  switch (call.number) {
    case SYS_poll:
      return static_cast<int>(call.arguments[2]) < 0;
    case SYS_ppoll:
      return call.arguments[3] == 0;  // It changes no signal mask.
    case SYS_pselect6:
      return call.arguments[5] == 0;
    case SYS_select:
      return true;
    case SYS_clock_nanosleep:
      return (call.arguments[1] & TIMER_ABSTIME) != 0;
    case SYS_futex:
      return (static_cast<int>(call.arguments[1]) & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    default:
      return false;
  }
}

// The best first. The driver's own threads poll, and hold up none of the program's work. The main thread comes last,
// since it may count on a signal to end its wait.
std::vector<pid_t> waiting_threads(const OtherProcess& process) {
  std::vector<std::tuple<bool, bool, pid_t>> found;
  for (const std::filesystem::path& thread : process.entries_of("task")) {
    SystemCall call;
    std::ifstream file(thread / "syscall");
    file >> call.number >> std::hex;
    for (std::uint64_t& argument : call.arguments) file >> argument;
    const pid_t id = std::stoi(thread.filename());
    if (file && is_repeatable_wait(call)) found.emplace_back(id == process.pid(), call.number != SYS_poll, id);
  }
  std::ranges::sort(found);
  std::vector<pid_t> threads;
  threads.reserve(found.size());
  for (const auto& [is_main, is_no_poll, id] : found) threads.push_back(id);
  return threads;
}

// Holds one thread for as long as it lives. If we are killed, the kernel lets the thread go.
class StoppedThread {
 public:
  explicit StoppedThread(pid_t id) : id_(id) {
    if (ptrace(PTRACE_SEIZE, id, nullptr, nullptr) != 0) {
      if (errno != ESRCH) throw DebuggingDenied(system_reason());
      return;
    }
    ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr);
    // Without WNOWAIT, a signal that the thread was about to take would be lost if we were killed.
    siginfo_t stop{};
    while (waitid(P_PID, static_cast<id_t>(id), &stop, WSTOPPED | WEXITED | WNOWAIT | __WALL) != 0 && errno == EINTR) {
    }
    if (stop.si_code != CLD_TRAPPED) waitpid(id, nullptr, WNOHANG | __WALL);  // It has ended.
    is_held_ = stop.si_code == CLD_TRAPPED && stop.si_status == (SIGTRAP | PTRACE_EVENT_STOP << 8);
    if (stop.si_code == CLD_TRAPPED && stop.si_status < NSIG) signal_to_pass_on_ = stop.si_status;
  }
  StoppedThread(const StoppedThread&) = delete;
  StoppedThread& operator=(const StoppedThread&) = delete;
  ~StoppedThread() { ptrace(PTRACE_DETACH, id_, nullptr, signal_to_pass_on_); }

  // Nothing if it has ended, or has stopped for something else.
  [[nodiscard]] std::optional<ThreadState> state() const {
    constexpr std::size_t kMostExtendedBytes = 32768;
    ThreadState state{.extended = Bytes(kMostExtendedBytes)};
    iovec extended{state.extended.data(), state.extended.size()};
    if (!is_held_ || ptrace(PTRACE_GETREGS, id_, nullptr, &state.registers) != 0 ||
        ptrace(PTRACE_GETREGSET, id_, NT_X86_XSTATE, &extended) != 0 ||
        ptrace(PTRACE_GETSIGMASK, id_, sizeof state.blocked_signals, &state.blocked_signals) != 0)
      return std::nullopt;
    state.extended.resize(extended.iov_len);
    return state;
  }
  [[nodiscard]] bool set_registers(const user_regs_struct& registers) const {
    return ptrace(PTRACE_SETREGS, id_, nullptr, &registers) == 0;
  }
  void block_signals() const {
    const std::uint64_t all = UINT64_MAX;
    ptrace(PTRACE_SETSIGMASK, id_, sizeof all, &all);
  }

 private:
  pid_t id_;
  bool is_held_ = false;
  long signal_to_pass_on_ = 0;
};

// A signal handler may have interrupted malloc.
bool has_usable_stack(const OtherProcess& process, const std::vector<OtherProcess::Mapping>& mappings,
                      Address pointer) {
  constexpr std::uint64_t kRoomForDlopen = std::uint64_t{96} << 10U;
  constexpr std::uint64_t kDeepestStack = 8 * kMiB;
  const auto stack = std::ranges::find_if(
      mappings, [&](const OtherProcess::Mapping& each) { return each.start <= pointer && pointer < each.end; });
  if (stack == mappings.end() || pointer - stack->start < kRoomForDlopen) return false;
  const std::vector<Address> in_use =
      process.read_array<Address>(pointer, std::min(stack->end - pointer, kDeepestStack) / sizeof(Address));
  return !in_use.empty() && !holds_signal_frame(in_use, pointer);
}

// Returns whether the thread was fit for it, and now runs dlopen.
bool load_through(pid_t id, const OtherProcess& process, const Glibc& glibc, const std::string& path) {
  constexpr Address kRedZone = 128;
  constexpr Address kSyscallInstructionBytes = 2;
  constexpr std::uint64_t kDirectionFlag = 0x400;
  const std::vector<OtherProcess::Mapping> mappings = process.mappings();
  const StoppedThread thread(id);
  std::optional<ThreadState> state = thread.state();
  if (!state) return false;
  user_regs_struct registers = state->registers;
  const SystemCall call{static_cast<std::int64_t>(registers.orig_rax),
                        {registers.rdi, registers.rsi, registers.rdx, registers.r10, registers.r8, registers.r9}};
  if (!is_repeatable_wait(call) || std::ranges::count(kRestartCodes, static_cast<std::int64_t>(registers.rax)) == 0)
    return false;
  if (glibc.is_loader_busy() || !has_usable_stack(process, mappings, registers.rsp)) {
    // The kernel would go on with some waits in restart_syscall, which hides from our next try what they are.
    registers.rax = static_cast<std::uint64_t>(kRestartUnlessHandled);
    std::ignore = thread.set_registers(registers);
    return false;
  }

  state->registers.rip -= kSyscallInstructionBytes;
  state->registers.rax = registers.orig_rax;
  const Address path_address = registers.rsp - kRedZone - (path.size() + 1);
  const SignalFrame frame = make_signal_frame(*state, path_address, glibc.signal_return_address());
  if (!process.write(path_address, std::as_bytes(std::span(path.c_str(), path.size() + 1))) ||
      !process.write(frame.address, std::as_bytes(std::span(frame.content))))
    return false;

  registers.rip = glibc.dlopen_address();
  registers.rdi = path_address;
  registers.rsi = RTLD_NOW;
  registers.rsp = frame.address;
  registers.eflags &= ~kDirectionFlag;
  registers.orig_rax = UINT64_MAX;  // It is in no system call now.
  // This one step makes the whole change. The mask follows, since only the frame would restore it.
  if (!thread.set_registers(registers)) return false;
  thread.block_signals();
  return true;
}

}  // namespace

void load_library(const OtherProcess& process, const std::filesystem::path& library) {
  constexpr Duration kLongestSearch = 3s;
  if (const std::string tracer = process.status("TracerPid"); !tracer.empty() && tracer != "0")
    throw Error(fmt::format("process {} is being debugged or traced, by process {}", process.pid(), tracer));
  if (process.status("State") == "T")
    throw Error(fmt::format("process {} is stopped. Continue it first", process.pid()));
  if (process.status("x86_Thread_features") == "shstk") throw DebuggingDenied("it runs with a shadow stack");
  std::byte first{};
  if (!process.read(0, {&first, 1}) && (errno == EPERM || errno == ENOSYS)) throw DebuggingDenied(system_reason());

  const Glibc glibc(process);
  for (const Clock::time_point deadline = Clock::now() + kLongestSearch; Clock::now() < deadline;
       std::this_thread::sleep_for(2ms)) {
    if (!process.is_running()) throw Error(fmt::format("process {} has ended", process.pid()));
    if (glibc.is_loader_busy()) continue;
    for (const pid_t thread : waiting_threads(process)) {
      if (load_through(thread, process, glibc, library)) return;
    }
  }
  throw Error(fmt::format("no thread of process {} waits at a place where a library can safely be loaded. Try again",
                          process.pid()));
}

}  // namespace warpscope::attach
