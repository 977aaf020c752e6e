#include "replay/system_memory.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace warpscope {
namespace {

// Larger structs often have unused parts that hold stale addresses from the host's stack.
constexpr std::size_t kLargestArgumentBytes = 64;
// Sizes and counts look like the addresses below this.
constexpr Address kLowestPointer = 4 * kGiB;

// Linux reads the signal set before it finds that the request is invalid, so this changes nothing.
bool is_readable(Address address) {
  constexpr std::size_t kSetBytes = 8;
  const int programs_errno = errno;
  syscall(SYS_rt_sigprocmask, -1, address / kSetBytes * kSetBytes, nullptr, kSetBytes);
  return std::exchange(errno, programs_errno) != EFAULT;
}

bool is_system_pointer(Address word, const MemoryMap& memory) {
  // It may point just past the end of an allocation.
  return word >= kLowestPointer && memory.find(word) == nullptr && memory.find(word - 1) == nullptr &&
         is_readable(word);
}

}  // namespace

bool is_given_system_memory(const KernelWork& kernel, const MemoryMap& memory) {
  const std::vector<std::uint32_t>& offsets = kernel.argument_offsets;
  for (std::size_t index = 0; index < std::max<std::size_t>(offsets.size(), 1); ++index) {
    const std::size_t start = offsets.empty() ? 0 : offsets[index];
    const std::size_t end = index + 1 < offsets.size() ? offsets[index + 1] : kernel.arguments.size();
    if (end - start > kLargestArgumentBytes) continue;
    for (std::size_t at = round_up(start, sizeof(Address)); at + sizeof(Address) <= end; at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, &kernel.arguments[at], sizeof word);
      if (is_system_pointer(word, memory)) return true;
    }
  }
  return false;
}

}  // namespace warpscope
