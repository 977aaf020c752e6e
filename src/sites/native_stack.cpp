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

bool is_system_library(const std::string& path) {
  constexpr std::string_view kStarts[] = {
      "libcuda", "libcupti", "libcublas", "libcudnn",  "libcufft", "libcusparse", "libcusolver", "libcurand",
      "libnccl", "libnv",    "libc.so",   "libstdc++", "libgomp",  "libpthread",  "ld-linux",    "libwarpscope"};
  const std::string name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return name.starts_with(start); });
}
}  // namespace

std::vector<Address> native_stack() {
  constexpr std::size_t kMostFrames = 64;
  std::vector<Address> addresses;
  addresses.reserve(kMostFrames);
  const auto add = [](_Unwind_Context* context, void* list) {
    auto& so_far = *static_cast<std::vector<Address>*>(list);
    so_far.push_back(_Unwind_GetIP(context));
    return so_far.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add, &addresses);
  return addresses;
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
