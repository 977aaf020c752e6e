#include "attach/glibc.h"

#include <elf.h>
#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "base/error.h"

namespace warpscope::attach {
namespace {

// Before glibc 2.34 the files have names such as libc-2.31.so.
bool is_file_of(const OtherProcess::Mapping& mapping, const std::string& library) {
  return mapping.file_name.starts_with(library + ".so.") || mapping.file_name.starts_with(library + "-2.");
}

// The loader has made their addresses absolute.
std::map<Elf64_Sxword, Address> dynamic_tags(const OtherProcess& process, Address base) {
  std::map<Elf64_Sxword, Address> tags;
  const auto header = process.read_array<Elf64_Ehdr>(base, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return tags;
  for (const Elf64_Phdr& segment : process.read_array<Elf64_Phdr>(base + header[0].e_phoff, header[0].e_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const Elf64_Dyn& entry :
         process.read_array<Elf64_Dyn>(base + segment.p_vaddr, segment.p_memsz / sizeof(Elf64_Dyn)))
      tags[entry.d_tag] = entry.d_un.d_val;
  }
  return tags;
}

// 0 if no library that starts at `base` defines the function. Linkers put the names right after the symbols.
Address function_in(const OtherProcess& process, Address base, std::string_view function) {
  std::map<Elf64_Sxword, Address> tags = dynamic_tags(process, base);
  const std::uint64_t table_bytes = tags[DT_STRTAB] - tags[DT_SYMTAB];
  // A file that the program has merely mapped has no absolute addresses.
  if (tags[DT_SYMTAB] < base || table_bytes > kMiB || tags[DT_STRSZ] > kMiB) return 0;
  std::vector<char> names = process.read_array<char>(tags[DT_STRTAB], tags[DT_STRSZ]);
  names.push_back(0);
  for (const Elf64_Sym& symbol : process.read_array<Elf64_Sym>(tags[DT_SYMTAB], table_bytes / sizeof(Elf64_Sym))) {
    const bool is_function = symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC;
    if (is_function && symbol.st_name < names.size() && &names[symbol.st_name] == function)
      return base + symbol.st_value;
  }
  return 0;
}

// That code has no exported name, but debuggers know it by these instructions: mov $15, %rax; syscall.
Address signal_return_in(const OtherProcess& process, const OtherProcess::Mapping& code) {
  constexpr std::uint8_t kInstructions[] = {0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f, 0x05};
  const Bytes content = process.read_array<std::uint8_t>(code.start, code.end - code.start);
  const void* found =
      content.empty() ? nullptr : memmem(content.data(), content.size(), kInstructions, sizeof kInstructions);
  return found != nullptr ? code.start + static_cast<Address>(static_cast<const std::uint8_t*>(found) - content.data())
                          : 0;
}

}  // namespace

Glibc::Glibc(const OtherProcess& process) : process_(process) {
  for (const OtherProcess::Mapping& mapping : process.mappings()) {
    const bool is_libc = is_file_of(mapping, "libc");
    if (dlopen_ == 0 && (is_libc || is_file_of(mapping, "libdl")))
      dlopen_ = function_in(process, mapping.start, "dlopen");
    if (signal_return_ == 0 && is_libc && mapping.access.starts_with("r-x"))
      signal_return_ = signal_return_in(process, mapping);
    if ((is_file_of(mapping, "ld") || is_file_of(mapping, "ld-linux-x86-64")) && mapping.access.starts_with("rw"))
      loader_data_.push_back(mapping);
  }
  if (dlopen_ == 0 || signal_return_ == 0 || loader_data_.empty())
    throw Error(
        fmt::format("process {} does not use glibc's loader, so no library can be loaded into it", process.pid()));
}

// Where the loader keeps its locks differs between versions, but they are its only recursive mutexes.
bool Glibc::is_loader_busy() const {
  for (const OtherProcess::Mapping& mapping : loader_data_) {
    const Bytes data = process_.read_array<std::uint8_t>(mapping.start, mapping.end - mapping.start);
    if (data.empty()) return true;
    for (std::size_t at = 0; at + sizeof(pthread_mutex_t) <= data.size(); at += alignof(pthread_mutex_t)) {
      decltype(pthread_mutex_t::__data) mutex{};
      std::memcpy(&mutex, &data[at], sizeof mutex);
      const bool is_locked = (mutex.__lock == 1 || mutex.__lock == 2) && mutex.__count > 0 && mutex.__owner > 0;
      // Other data can look like a lock, so the fields that a lock leaves unused must be so too.
      const bool is_recursive = mutex.__kind == PTHREAD_MUTEX_RECURSIVE && mutex.__nusers == 1 &&
                                mutex.__list.__prev == nullptr && mutex.__list.__next == nullptr;
      if (is_locked && is_recursive) return true;
    }
  }
  return false;
}

}  // namespace warpscope::attach
