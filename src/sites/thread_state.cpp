#include "sites/thread_state.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <sstream>

#include "base/error.h"
#include "base/files.h"

namespace warpscope {
namespace {

bool is_regular_file(std::uint64_t descriptor) {
  struct stat status {};
  return fstat(static_cast<int>(descriptor), &status) == 0 && S_ISREG(status.st_mode);
}

HostActivity activity_of_system_call(std::int64_t number, std::uint64_t first_argument) {
  using enum HostActivity;
  switch (number) {
    case SYS_futex:
      return kOtherThread;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
      return kSleep;
#ifdef __x86_64__
    case SYS_select:
#endif
    case SYS_pselect6:
      // Before 3.11, Python sleeps by waiting for no descriptors.
      return first_argument == 0 ? kSleep : kInput;
#ifdef __x86_64__
    case SYS_poll:
    case SYS_epoll_wait:
#endif
    case SYS_ppoll:
    case SYS_epoll_pwait:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_wait4:
    case SYS_waitid:
      return kInput;
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64:
      return is_regular_file(first_argument) ? kFiles : kInput;
    case SYS_openat:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_msync:
    case SYS_flock:
      return kFiles;
    default:
      return kOwnWork;
  }
}

}  // namespace

HostActivity activity_of_thread(std::uint64_t thread) try {
  // The call's number and then its arguments, or the word "running".
  std::istringstream state(read_file(fmt::format("/proc/self/task/{}/syscall", thread)));
  std::int64_t number = 0;
  std::uint64_t first_argument = 0;
  return state >> number >> std::hex >> first_argument ? activity_of_system_call(number, first_argument)
                                                       : HostActivity::kOwnWork;
} catch (const Error&) {
  return HostActivity::kOwnWork;  // The thread has ended, or the kernel has no such file.
}

}  // namespace warpscope
