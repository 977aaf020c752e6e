#include "symbols/cubin.h"

#include <elf.h>

#include <algorithm>

#include "base/hash.h"

namespace warpscope {
namespace {

// NVIDIA gives variables this type before sm_90.
constexpr unsigned kCudaObject = 13;
constexpr unsigned kCudaEntry = 0x10;
constexpr std::size_t kLongestName = std::size_t{1} << 20;

std::string_view name_at(ByteView table, std::uint64_t offset) {
  return ByteReader(table.first(std::min<std::uint64_t>(table.size(), offset + kLongestName)), offset).text();
}

Cubin::Imports imports_named(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return {has("printf"), name == "free" || has("malloc") || has("Malloc"), has("GraphLaunch") || has("GraphKernelNode"),
          has("LaunchDevice")};
}

bool merge(Cubin::Imports& into, const Cubin::Imports& from) {
  const Cubin::Imports before = into;
  into = {into.prints || from.prints, into.uses_heap || from.uses_heap, into.launches_graphs || from.launches_graphs,
          into.launches_kernels || from.launches_kernels};
  return into.prints != before.prints || into.uses_heap != before.uses_heap ||
         into.launches_graphs != before.launches_graphs || into.launches_kernels != before.launches_kernels;
}

// A function's attributes are each a format, a number and two bytes, which are the value or the length of what follows.
std::uint32_t barriers_in(ByteView attributes) {
  constexpr std::uint8_t kLengthFollows = 4;
  constexpr std::uint8_t kBarrierCount = 0x4c;
  for (std::size_t at = 0; at + 4 <= attributes.size(); at += 4) {
    if (attributes[at + 1] == kBarrierCount) return attributes[at + 2];
    if (attributes[at] == kLengthFollows) at += ByteReader(attributes, at + 2).read<std::uint16_t>();
  }
  return 0;
}

// CUDA 12 keeps the count in the flags of the function's code instead.
std::uint32_t barriers_in_flags(std::uint64_t flags) {
  constexpr unsigned kFirstBit = 20;
  constexpr std::uint32_t kMask = 0x1f;
  return static_cast<std::uint32_t>(flags >> kFirstBit) & kMask;
}

}  // namespace

Cubin::Cubin(ByteView image) {
  const auto header = ByteReader(image).read<Elf64_Ehdr>();
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) {
    throw Error("the cubin is not a 64-bit ELF file");
  }
  // Large libraries have more sections than the header's fields can count.
  const auto first = ByteReader(image, header.e_shoff).read<Elf64_Shdr>();
  const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
  const std::uint64_t names_index = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;

  std::vector<Elf64_Shdr> headers;
  for (ByteReader table(image, header.e_shoff); headers.size() < count;) headers.push_back(table.read<Elf64_Shdr>());
  const auto content = [&](std::uint64_t index) {
    if (index >= headers.size()) throw Error("the cubin names a section that it lacks");
    // Sections that only reserve memory have NVIDIA's own types, and sizes that are not in the file.
    const Elf64_Shdr& at = headers[index];
    const bool in_file = at.sh_offset <= image.size() && at.sh_size <= image.size() - at.sh_offset;
    return in_file && at.sh_type != SHT_NOBITS ? image.subspan(at.sh_offset, at.sh_size) : ByteView{};
  };
  for (std::size_t index = 0; index < headers.size(); ++index) {
    sections_.push_back(
        {name_at(content(names_index), headers[index].sh_name), content(index), headers[index].sh_flags});
  }

  const auto table = std::ranges::find(headers, SHT_SYMTAB, &Elf64_Shdr::sh_type);
  if (table == headers.end()) return;
  const ByteView wide_indices = section_named(".symtab_shndx");
  for (ByteReader reader(content(static_cast<std::uint64_t>(table - headers.begin()))); !reader.at_end();) {
    const auto raw = reader.read<Elf64_Sym>();
    const auto index = static_cast<std::uint32_t>(symbols_.size());
    const unsigned type = ELF64_ST_TYPE(raw.st_info);
    const std::uint32_t home = raw.st_shndx == SHN_XINDEX
                                   ? ByteReader(wide_indices, index * sizeof(Elf64_Word)).read<Elf64_Word>()
                                   : raw.st_shndx;
    symbols_.push_back({name_at(content(table->sh_link), raw.st_name), index, home < sections_.size() ? home : 0,
                        raw.st_value, raw.st_size, type == STT_FUNC, type == STT_OBJECT || type == kCudaObject,
                        type == STT_FUNC && (raw.st_other & kCudaEntry) != 0});
  }
}

const Cubin::Section& Cubin::section(std::uint32_t index) const { return sections_.at(index); }

ByteView Cubin::section_named(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found == sections_.end() ? ByteView{} : found->content;
}

const Cubin::Symbol* Cubin::function_named(std::string_view name) const {
  const auto found = std::ranges::find_if(
      symbols_, [&](const Symbol& symbol) { return symbol.is_function && symbol.section != 0 && symbol.name == name; });
  return found == symbols_.end() ? nullptr : &*found;
}

std::vector<std::string> Cubin::variables() const {
  std::vector<std::string> names;
  for (const Symbol& symbol : symbols_) {
    if (!symbol.is_variable || symbol.bytes == 0 || symbol.name.starts_with("$str")) continue;
    const std::string_view home = section(symbol.section).name;
    if (home.starts_with(".nv.global") || home == ".nv.constant3") names.emplace_back(symbol.name);
  }
  return names;
}

std::map<std::string, Cubin::Imports> Cubin::imports() const {
  std::vector<Imports> needs(symbols_.size());
  Imports of_module;
  for (const Symbol& symbol : symbols_) {
    const bool from_runtime = symbol.section == 0 || symbol.name.starts_with("cuda") || symbol.name == "malloc" ||
                              symbol.name == "free" || symbol.name == "vprintf";
    if (symbol.is_function && from_runtime) merge(of_module, needs[symbol.index] = imports_named(symbol.name));
  }

  // The call graph is pairs of symbol indices, in parts that begin with a negative callee. The first part holds the
  // direct calls, and any entry in the others means calls through pointers, which could reach anything.
  const ByteView graph = section_named(".nv.callgraph");
  bool reaches_anything = graph.empty();
  std::multimap<std::uint32_t, std::uint32_t> callers;
  std::int32_t part = -1;
  for (ByteReader reader(graph); !reader.at_end();) {
    const auto caller = reader.read<std::uint32_t>();
    const auto callee = reader.read<std::int32_t>();
    if (caller == 0 && callee < 0) {
      part = callee;
    } else if (part == -1 && caller < needs.size() && static_cast<std::uint32_t>(callee) < needs.size()) {
      callers.emplace(callee, caller);
    } else {
      reaches_anything = true;
    }
  }
  std::vector<std::uint32_t> pending;
  for (const Symbol& symbol : symbols_) pending.push_back(symbol.index);
  while (!pending.empty()) {
    const std::uint32_t callee = pending.back();
    pending.pop_back();
    for (auto [at, end] = callers.equal_range(callee); at != end; ++at) {
      if (merge(needs[at->second], needs[callee])) pending.push_back(at->second);
    }
  }

  std::map<std::string, Imports> by_function;
  for (const Symbol& symbol : symbols_) {
    if (!symbol.is_function || symbol.section == 0) continue;
    Imports imports = reaches_anything ? of_module : needs[symbol.index];
    // This one only labels a row, so it must not lean to yes.
    imports.launches_kernels = needs[symbol.index].launches_kernels;
    by_function.emplace(symbol.name, imports);
  }
  return by_function;
}

std::map<std::string, Cubin::Code> Cubin::code() const {
  constexpr std::string_view kText = ".text.";
  constexpr std::string_view kAttributes = ".nv.info.";
  std::map<std::string, Code> by_function;
  for (const auto& [name, content, flags] : sections_) {
    if (name.starts_with(kText)) {
      Code& code = by_function[std::string(name.substr(kText.size()))];
      code.hash = hash_of(content);
      code.barriers = std::max(code.barriers, barriers_in_flags(flags));
    } else if (name.starts_with(kAttributes)) {
      Code& code = by_function[std::string(name.substr(kAttributes.size()))];
      code.barriers = std::max(code.barriers, barriers_in(content));
    }
  }
  return by_function;
}

std::map<std::uint64_t, Cubin::Relocation> Cubin::relocations_of(std::string_view section_name) const {
  std::map<std::uint64_t, Relocation> found;
  for (const bool has_addend : {false, true}) {
    for (ByteReader reader(section_named((has_addend ? ".rela" : ".rel") + std::string(section_name)));
         !reader.at_end();) {
      const auto entry = reader.read<Elf64_Rel>();
      const std::uint64_t addend = has_addend ? reader.read<std::uint64_t>() : 0;
      const std::uint64_t symbol = ELF64_R_SYM(entry.r_info);
      if (symbol < symbols_.size())
        found[entry.r_offset] = {symbols_[symbol].section, symbols_[symbol].offset + addend};
    }
  }
  return found;
}

}  // namespace warpscope
