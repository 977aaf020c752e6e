#include "sites/native_stack.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>

namespace warpscope {
namespace {
struct Binary {
  std::string path;
  Address base = 0;
  Address start = 0;
  Address end = 0;
};

// Unlike dladdr, this does not take the lock that a library holds while its constructors run and call CUDA.
std::vector<Binary> loaded_code() {
  std::vector<Binary> binaries;
  const auto add = [](dl_phdr_info* object, std::size_t, void* list) {
    for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const Address start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      static_cast<std::vector<Binary>*>(list)->push_back(
          {object->dlpi_name, object->dlpi_addr, start, start + segment.p_memsz});
    }
    return 0;
  };
  dl_iterate_phdr(add, &binaries);
  return binaries;
}

// It reads other functions' frames.
__attribute__((no_sanitize("address", "thread"))) Address word_on_stack(Address place) {
  return *reinterpret_cast<const Address*>(place);
}

// The frames above `innermost`. A call leaves its return address just below the caller's stack pointer.
NativeStacks::Stack unwind_stack(Address innermost) {
  constexpr std::size_t kMostFrames = 64;
  struct Walk {
    Address innermost = 0;
    NativeStacks::Stack stack;
  } walk{innermost};
  const auto add = [](_Unwind_Context* context, void* state) {
    Walk& so_far = *static_cast<Walk*>(state);
    const Address place = _Unwind_GetCFA(context) - sizeof(Address);
    const bool is_ours = so_far.stack.places.empty() && place <= so_far.innermost;
    if (is_ours || _Unwind_GetIP(context) == 0) return _URC_NO_REASON;
    so_far.stack.places.push_back(place);
    so_far.stack.addresses.push_back(_Unwind_GetIP(context));
    return so_far.stack.places.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add, &walk);
  return std::move(walk.stack);
}

bool is_system_library(const std::string& path) {
  constexpr std::string_view kStarts[] = {
      "libcuda", "libcupti", "libcublas", "libcudnn",  "libcufft", "libcusparse", "libcusolver", "libcurand",
      "libnccl", "libnv",    "libc.so",   "libstdc++", "libgomp",  "libpthread",  "ld-linux",    "libwarpscope"};
  const std::string name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return name.starts_with(start); });
}
}  // namespace

// Unwinding takes longer than the rest of a launch, and a loop launches from the same few stacks. So a stack is known
// again by its return addresses, each in its place. They are compared from the innermost out: one that matches gives
// the size of the next frame, so the next place is on this stack too.
[[gnu::noinline]] const std::vector<Address>& NativeStacks::current() {
  constexpr std::size_t kMostKnown = 4096;
  const auto innermost = reinterpret_cast<Address>(__builtin_frame_address(0));
  const auto [first, last] = known_.equal_range(innermost);
  for (auto at = first; at != last; ++at) {
    if (std::ranges::equal(at->second.places, at->second.addresses, {}, word_on_stack)) return at->second.addresses;
  }
  unwound_ = unwind_stack(innermost);
  // That of a signal handler, for one, has its addresses elsewhere.
  if (!std::ranges::equal(unwound_.places, unwound_.addresses, {}, word_on_stack)) return unwound_.addresses;
  if (known_.size() >= kMostKnown) known_.clear();
  return known_.emplace(innermost, std::move(unwound_))->second.addresses;
}

std::vector<Frame> frames_at(std::span<const Address> addresses) {
  const std::vector<Binary> binaries = loaded_code();
  std::vector<Frame> frames;
  for (const Address address : addresses) {
    const auto binary =
        std::ranges::find_if(binaries, [&](const Binary& each) { return address > each.start && address <= each.end; });
    if (binary == binaries.end() || is_system_library(binary->path)) continue;
    // The call is the instruction before its return address. The loader gives the program itself no name.
    frames.push_back({.file = std::filesystem::weakly_canonical(binary->path.empty() ? "/proc/self/exe" : binary->path),
                      .address = address - binary->base - 1});
  }
  return frames;
}

}  // namespace warpscope
