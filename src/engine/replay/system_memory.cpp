#include "engine/replay/system_memory.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace warpscope {
namespace {

// Linux reads the signal set before it finds that the request is invalid, so this changes nothing.
bool is_readable(Address address) {
  constexpr std::size_t kSetBytes = 8;
  if (address < kSetBytes) return false;  // A null set is not read at all.
  const int programs_errno = errno;
  syscall(SYS_rt_sigprocmask, -1, address / kSetBytes * kSetBytes, nullptr, kSetBytes);
  return std::exchange(errno, programs_errno) != EFAULT;
}

}  // namespace

bool is_given_system_memory(const KernelWork& kernel, const MemoryMap& memory) {
  return std::ranges::any_of(kernel.function->system_pointer_offsets, [&](std::uint32_t offset) {
    Address pointer = 0;
    if (offset + sizeof pointer <= kernel.arguments.size()) {
      std::memcpy(&pointer, &kernel.arguments[offset], sizeof pointer);
    }
    // It may point just past the end of an allocation.
    return memory.find(pointer) == nullptr && memory.find(pointer - 1) == nullptr && is_readable(pointer);
  });
}

}  // namespace warpscope
