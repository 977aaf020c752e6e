#include "base/guest.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <atomic>
#include <cerrno>
#include <cfenv>

#include "base/basics.h"

namespace warpscope {
namespace {
// CUPTI's profiler takes over 128 KiB, and is written for the usual stack of 8 MiB.
constexpr std::size_t kLeastStackBytes = 2 * kMiB;
constexpr std::size_t kOwnStackBytes = 8 * kMiB;
constexpr std::size_t kGuardBytes = kMiB / 16;

// Plain values, because exit handlers make calls after thread-local objects are destroyed.
thread_local bool is_guest = false;
thread_local std::uintptr_t stack_low = 0;
thread_local std::size_t stack_bytes = 0;
thread_local const std::function<void()>* pending_work = nullptr;

// A fiber runs outside its thread's stack, on one of unknown size.
bool has_ample_stack() {
  pthread_attr_t attributes;
  if (stack_bytes == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* low = nullptr;
    pthread_attr_getstack(&attributes, &low, &stack_bytes);
    pthread_attr_destroy(&attributes);
    stack_low = reinterpret_cast<std::uintptr_t>(low);
  }
  const std::uintptr_t left = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack_low;
  return left >= kLeastStackBytes && left <= stack_bytes;
}

// Stacks are costly to map, so one is kept between calls.
std::atomic<void*> spare_stack = nullptr;

bool run_on_own_stack(const std::function<void()>& work) {
  void* stack = spare_stack.exchange(nullptr);
  if (stack == nullptr) {
    stack = mmap(nullptr, kOwnStackBytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) return false;
    mprotect(stack, kGuardBytes, PROT_NONE);
  }
  ucontext_t programs{};
  ucontext_t ours{};
  getcontext(&ours);
  ours.uc_stack = {.ss_sp = stack, .ss_size = kOwnStackBytes};
  ours.uc_link = &programs;
  pending_work = &work;
  makecontext(
      &ours, [] { (*pending_work)(); }, 0);
  swapcontext(&programs, &ours);
  pending_work = nullptr;
  if (void* surplus = spare_stack.exchange(stack)) munmap(surplus, kOwnStackBytes);
  return true;
}
}  // namespace
bool run_as_guest(const std::function<void()>& work) noexcept {
  if (is_guest) {
    work();
    return true;
  }
  is_guest = true;
  const int programs_errno = errno;
  std::fenv_t programs_state;
  std::fegetenv(&programs_state);
  std::fesetenv(FE_DFL_ENV);

  bool has_run = true;
  if (has_ample_stack()) {
    work();
  } else {
    has_run = run_on_own_stack(work);
  }

  std::fesetenv(&programs_state);
  errno = programs_errno;
  is_guest = false;
  return has_run;
}

}  // namespace warpscope
