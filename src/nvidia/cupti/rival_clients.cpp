// CUPTI tells only the loser that there was a clash. So the program's imports of cuptiSubscribe are pointed here.
#include "nvidia/cupti/rival_clients.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>
#include <string_view>

#include "engine/core/device.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

std::function<void()>* listener = nullptr;

CUptiResult refuse_subscriber() {
  (*listener)();
  return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
}

Address page_of(Address address) { return address - address % static_cast<Address>(getpagesize()); }

void redirect(Address slot, bool is_read_only) {
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  void* page = from_handle<void*>(page_of(slot));
  if (is_read_only && mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) return;
  *from_handle<decltype(&refuse_subscriber)*>(slot) = refuse_subscriber;
  if (is_read_only) mprotect(page, page_bytes, PROT_READ);
}

// What the loader knows of one executable or library.
struct LoadedObject {
  std::map<Elf64_Sxword, Address> tags;
  Span read_only;  // The pages that it protected after relocating them.
};

LoadedObject read_segments(const dl_phdr_info& object) {
  LoadedObject loaded;
  for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    const Address start = object.dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO) {
      loaded.read_only = {page_of(start), page_of(start + segment.p_memsz) - page_of(start)};
    }
    // The loader has made the addresses absolute only where it could write them.
    if (segment.p_type != PT_DYNAMIC || (segment.p_flags & PF_W) == 0) continue;
    for (const auto* entry = from_handle<const Elf64_Dyn*>(start); entry->d_tag != DT_NULL; ++entry)
      loaded.tags[entry->d_tag] = entry->d_un.d_val;
  }
  return loaded;
}

int redirect_imports(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  auto [tags, read_only] = read_segments(*object);
  const std::span imports(from_handle<const Elf64_Rela*>(tags[DT_JMPREL]), tags[DT_PLTRELSZ] / sizeof(Elf64_Rela));
  const auto* symbols = from_handle<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* names = from_handle<const char*>(tags[DT_STRTAB]);
  for (const Elf64_Rela& import : imports) {
    const Elf64_Sym& symbol = symbols[ELF64_R_SYM(import.r_info)];
    const std::string_view name = names + symbol.st_name;
    if (symbol.st_shndx != SHN_UNDEF || (name != "cuptiSubscribe" && name != "cuptiSubscribe_v2")) continue;
    const Address slot = object->dlpi_addr + import.r_offset;
    redirect(slot, read_only.contains(slot));
  }
  return 0;
}

}  // namespace

void watch_for_rival_clients(std::function<void()> on_attempt) {
  listener = new std::function<void()>(std::move(on_attempt));
  dl_iterate_phdr(redirect_imports, nullptr);
}

}  // namespace warpscope::nvidia
