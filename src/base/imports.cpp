#include "base/imports.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>

#include "base/basics.h"

namespace warpscope {
namespace {

struct Redirection {
  std::string_view binary;
  std::string_view function;
  void* replacement = nullptr;
  std::size_t changed = 0;
};

// What the loader knows of one executable or library.
struct LoadedObject {
  std::map<Elf64_Sxword, Address> tags;
  Address first_read_only_page = 0;  // It protected these after relocating them.
  Address end_of_read_only_pages = 0;
};

Address page_of(Address address) { return address - address % static_cast<Address>(getpagesize()); }

LoadedObject read_segments(const dl_phdr_info& object) {
  LoadedObject loaded;
  for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    const Address start = object.dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO) {
      loaded.first_read_only_page = page_of(start);
      loaded.end_of_read_only_pages = page_of(start + segment.p_memsz);
    }
    // The loader has made the addresses absolute only where it could write them.
    if (segment.p_type != PT_DYNAMIC || (segment.p_flags & PF_W) == 0) continue;
    for (const auto* entry = reinterpret_cast<const Elf64_Dyn*>(start); entry->d_tag != DT_NULL; ++entry)
      loaded.tags[entry->d_tag] = entry->d_un.d_val;
  }
  return loaded;
}

bool overwrite(const LoadedObject& object, Address slot, void* replacement) {
  const bool is_read_only = slot >= object.first_read_only_page && slot < object.end_of_read_only_pages;
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  void* page = reinterpret_cast<void*>(page_of(slot));
  if (is_read_only && mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) return false;
  *reinterpret_cast<void**>(slot) = replacement;
  if (is_read_only) mprotect(page, page_bytes, PROT_READ);
  return true;
}

int redirect_in(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  Redirection& wanted = *static_cast<Redirection*>(data);
  if (std::string_view(object->dlpi_name).find(wanted.binary) == std::string_view::npos) return 0;
  LoadedObject loaded = read_segments(*object);
  auto& tags = loaded.tags;
  const auto table = [&](Elf64_Sxword start, Elf64_Sxword bytes) {
    return std::span(reinterpret_cast<const Elf64_Rela*>(tags[start]), tags[bytes] / sizeof(Elf64_Rela));
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(tags[DT_STRTAB]);
  // Code that was built with -fno-plt, as conda-forge's is, has its imports in the second table.
  for (const auto imports : {table(DT_JMPREL, DT_PLTRELSZ), table(DT_RELA, DT_RELASZ).subspan(tags[DT_RELACOUNT])}) {
    for (const Elf64_Rela& import : imports) {
      const auto type = ELF64_R_TYPE(import.r_info);
      if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(import.r_info)];
      if (symbol.st_shndx == SHN_UNDEF && names + symbol.st_name == wanted.function &&
          overwrite(loaded, object->dlpi_addr + import.r_offset, wanted.replacement))
        ++wanted.changed;
    }
  }
  return 0;
}

}  // namespace

std::size_t redirect_imports(std::string_view binary, std::string_view function, void* replacement) {
  Redirection wanted{binary, function, replacement};
  dl_iterate_phdr(redirect_in, &wanted);
  return wanted.changed;
}

}  // namespace warpscope
