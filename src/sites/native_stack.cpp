#include "sites/native_stack.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "model/frameworks/cuda_libraries.h"
#include "model/names.h"

namespace warpscope {
namespace {
// Unlike dladdr, this does not take the lock that a library holds while its constructors run and call CUDA.
std::vector<LoadedCode> loaded_code() {
  std::vector<LoadedCode> binaries;
  const auto add = [](dl_phdr_info* object, std::size_t, void* list) {
    for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const Address start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      static_cast<std::vector<LoadedCode>*>(list)->push_back(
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

std::string_view file_name_of(const LoadedCode& binary) {
  return std::string_view(binary.path).substr(binary.path.rfind('/') + 1);
}

bool is_driver(const LoadedCode& binary) { return file_name_of(binary).starts_with("libcuda.so"); }

// These make calls only on behalf of others.
bool is_plumbing(const LoadedCode& binary) {
  return is_driver(binary) || starts_with_any(file_name_of(binary), {"libcudart.", "libcudart-", "libcupti.",
                                                                     "libnvperf_", "libnvidia-", "libwarpscope"});
}

bool is_system_library(const LoadedCode& binary) {
  return is_plumbing(binary) || is_nvidias_library(binary.path) ||
         starts_with_any(file_name_of(binary), {"libc.so", "libstdc++", "libgomp", "libpthread", "ld-linux"});
}

const LoadedCode* binary_at(const std::vector<LoadedCode>& binaries, Address return_address) {
  const auto found = std::ranges::find_if(
      binaries, [&](const LoadedCode& each) { return return_address > each.start && return_address <= each.end; });
  return found != binaries.end() ? &*found : nullptr;
}

// The loader gives the program itself no name.
std::string path_of(const LoadedCode& binary) {
  return std::filesystem::weakly_canonical(binary.path.empty() ? "/proc/self/exe" : binary.path);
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

std::string DriverCallers::binary_calling_driver() {
  std::uint64_t changes = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* count) {
        *static_cast<std::uint64_t*>(count) = object->dlpi_adds + object->dlpi_subs;
        return 1;
      },
      &changes);
  if (std::exchange(loads_and_unloads_, changes) != changes) binaries_ = loaded_code();
  bool has_passed_driver = false;
  for (const Address address : unwind_stack(0).addresses) {
    const LoadedCode* binary = binary_at(binaries_, address);
    if (binary == nullptr) break;
    if (has_passed_driver && !is_plumbing(*binary)) return path_of(*binary);
    has_passed_driver = has_passed_driver || is_driver(*binary);
  }
  return "";
}

std::vector<Frame> frames_at(std::span<const Address> addresses) {
  const std::vector<LoadedCode> binaries = loaded_code();
  std::vector<Frame> frames;
  for (const Address address : addresses) {
    const LoadedCode* binary = binary_at(binaries, address);
    if (binary == nullptr || is_system_library(*binary)) continue;
    // The call is the instruction before its return address.
    frames.push_back({.file = path_of(*binary), .address = address - binary->base - 1});
  }
  return frames;
}

}  // namespace warpscope
