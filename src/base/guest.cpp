#include "base/guest.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <xmmintrin.h>

#include <atomic>
#include <cerrno>
#include <cfenv>

#include "base/basics.h"
#include "base/threads.h"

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

// Rounding, masks and flags. <cfenv> saves and loads the whole x87 unit, which takes half of an idle callback's time.
struct FloatingPointState {
  static constexpr std::uint16_t kDefaultX87Control = 0x37F;
  static constexpr std::uint32_t kDefaultSse = 0x1F80;

  std::uint16_t x87_control = kDefaultX87Control;
  std::uint16_t x87_status = 0;
  std::uint32_t sse = kDefaultSse;

  static FloatingPointState current() {
    FloatingPointState state{.sse = _mm_getcsr()};
    asm volatile("fnstcw %0\n\tfnstsw %1" : "=m"(state.x87_control), "=m"(state.x87_status));
    return state;
  }

  void apply() const {
    const FloatingPointState now = current();
    if (now.x87_control != x87_control || ((now.x87_status ^ x87_status) & FE_ALL_EXCEPT) != 0) {
      std::fenv_t whole;
      std::fegetenv(&whole);
      whole.__control_word = x87_control;
      whole.__status_word = x87_status;
      std::fesetenv(&whole);
    }
    _mm_setcsr(sse);
  }
};
}  // namespace

bool run_as_guest(const std::function<void()>& work) noexcept {
  if (is_guest) {
    work();
    return true;
  }
  const SignalsBlocked blocked;
  is_guest = true;
  const int programs_errno = errno;
  const FloatingPointState programs_state = FloatingPointState::current();
  FloatingPointState{.x87_status = programs_state.x87_status}.apply();

  bool has_run = true;
  if (has_ample_stack()) {
    work();
  } else {
    has_run = run_on_own_stack(work);
  }

  programs_state.apply();
  errno = programs_errno;
  is_guest = false;
  return has_run;
}

}  // namespace warpscope
