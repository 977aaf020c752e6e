#include "nvidia/calls/call_trap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <mutex>

#include "base/error.h"
#include "base/files.h"
#include "engine/core/ordinary_memory.h"

extern "C" {
// A trap's stub jumps here with the trap in r11, and with the stack and the arguments as the function's caller left
// them.
void warpscope_trap_entry();

[[gnu::used]] warpscope::Address warpscope_trap_fired(warpscope::nvidia::CallTrap* trap) noexcept {
  trap->fire();
  return trap->function();
}
}

// It keeps the registers that hold arguments, calls the function above, and goes on at the address that this returns.
asm(R"(
  .pushsection .text
  .globl warpscope_trap_entry
  .hidden warpscope_trap_entry
  .type warpscope_trap_entry, @function
warpscope_trap_entry:
  .cfi_startproc
  .irp name, rdi, rsi, rdx, rcx, r8, r9, rax
  push %\name
  .cfi_adjust_cfa_offset 8
  .endr
  sub $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r11, %rdi
  call warpscope_trap_fired
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \number(%rsp), %xmm\number
  .endr
  add $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp name, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\name
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .popsection
)");

namespace warpscope::nvidia {
namespace {
constexpr std::uint64_t kCodePageBytes = 4096;
constexpr std::uint8_t kJumpOpcode = 0xE9;
constexpr std::uint64_t kJumpBytes = 5;

// movabs r11, trap; jmp [rip]; entry.
struct [[gnu::packed]] Stub {
  std::uint8_t load_r11[2] = {0x49, 0xBB};
  const CallTrap* trap;
  std::uint8_t jump[6] = {0xFF, 0x25, 0, 0, 0, 0};
  void (*entry)() = warpscope_trap_entry;
};

// A five-byte jump reaches 2 GiB each way.
void* map_page_near(Address address) {
  for (const Mapping& mapping : read_mappings()) {
    auto* const wanted = reinterpret_cast<void*>(mapping.span.address - kCodePageBytes);
    if (std::max(address, mapping.span.address) - std::min(address, mapping.span.address) > kGiB) continue;
    void* page = mmap(wanted, kCodePageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const auto given = reinterpret_cast<Address>(page);
    if (page != MAP_FAILED && std::max(address, given) - std::min(address, given) <= kGiB) return page;
    if (page != MAP_FAILED) munmap(page, kCodePageBytes);
  }
  throw Error("there is no free address near the driver");
}

// One store, so that another thread runs either the old instruction or the new one. The page stays executable
// meanwhile.
__attribute__((no_sanitize("address", "thread", "alignment"))) bool replace_first_bytes(Address function,
                                                                                        std::uint64_t bytes) {
  static auto& mutex = *new std::mutex;
  const std::lock_guard lock(mutex);
  auto* const page = reinterpret_cast<void*>(function / kCodePageBytes * kCodePageBytes);
  const std::size_t length = function % kCodePageBytes + sizeof bytes;
  if (mprotect(page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
  *reinterpret_cast<volatile std::uint64_t*>(function) = bytes;
  mprotect(page, length, PROT_READ | PROT_EXEC);
  return true;
}
}  // namespace

CallTrap::CallTrap(Address function, Handler handler) : function_(function), handler_(handler) {
  void* page = map_page_near(function);
  new (page) Stub{.trap = this};
  std::memcpy(&first_bytes_, reinterpret_cast<const void*>(function), sizeof first_bytes_);
  const auto distance = static_cast<std::uint32_t>(reinterpret_cast<Address>(page) - (function + kJumpBytes));
  const std::uint64_t kept = first_bytes_ >> (8 * kJumpBytes) << (8 * kJumpBytes);
  if (mprotect(page, kCodePageBytes, PROT_READ | PROT_EXEC) != 0 ||
      !replace_first_bytes(function, kept | std::uint64_t{distance} << 8U | kJumpOpcode))
    throw Error("the driver's code cannot be changed: " + system_reason());
}

// The same change of protection has succeeded once.
void CallTrap::remove() const noexcept { replace_first_bytes(function_, first_bytes_); }

}  // namespace warpscope::nvidia
