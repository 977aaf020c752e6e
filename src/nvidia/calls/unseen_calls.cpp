#include "nvidia/calls/unseen_calls.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <fstream>

#include "nvidia/calls/call_table.h"
#include "nvidia/calls/subscription.h"   // is_followed
#include "nvidia/cupti/cupti_library.h"  // cupti

namespace warpscope::nvidia {
namespace {
namespace fs = std::filesystem;

std::string read_at(std::ifstream& file, std::uint64_t offset, std::uint64_t bytes) {
  std::string content(bytes, '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(content.data(), static_cast<std::streamsize>(bytes));
  return content;
}

template <class Header>
Header header_at(std::ifstream& file, std::uint64_t offset) {
  Header header{};
  std::memcpy(&header, read_at(file, offset, sizeof header).data(), sizeof header);
  return header;
}

// The strings in an ELF file's section that end like the name of a driver function. The loader has checked the file.
std::set<std::string> names_in(const fs::path& path, std::initializer_list<std::string_view> sections) {
  std::ifstream file(path, std::ios::binary);
  const auto elf = header_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::uint64_t index) {
    return header_at<Elf64_Shdr>(file, elf.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::set<std::string> names;
  if (elf.e_shnum == 0) return names;
  const Elf64_Shdr titles_section = section(elf.e_shstrndx);
  const std::string titles = read_at(file, titles_section.sh_offset, titles_section.sh_size);
  for (std::uint64_t index = 0; index < elf.e_shnum; ++index) {
    const Elf64_Shdr each = section(index);
    if (each.sh_name >= titles.size() || std::ranges::count(sections, std::string_view(&titles[each.sh_name])) == 0)
      continue;
    const std::string text = read_at(file, each.sh_offset, each.sh_size);
    constexpr std::size_t kLongestName = 80;
    for (std::size_t at = text.find("cu"); at != std::string::npos; at = text.find("cu", at + 1)) {
      const std::size_t length = strnlen(&text[at], kLongestName);
      if (length < kLongestName && text[at + 2] >= 'A' && text[at + 2] <= 'Z') names.emplace(text, at, length);
    }
  }
  return names;
}

std::set<std::string> unnamed_functions() {
  std::set<std::string> names = names_in(driver_path(), {".dynstr"});
  void* library = dlopen(driver_path().c_str(), RTLD_NOW | RTLD_NOLOAD);
  std::erase_if(names, [&](const std::string& name) {
    return rule_for(name).rule.role == CallRole::kHarmless || is_followed(name) ||
           dlsym(library, name.c_str()) == nullptr;
  });
  return names;
}

std::vector<std::string> loaded_files() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name[0] == '\0' ? "/proc/self/exe"
                                                                                                : object->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

// These hold every name, and make no call on the program's behalf.
bool belongs_to_tools(const fs::path& file) {
  constexpr std::string_view kPrefixes[] = {"libcuda.", "libnvidia-", "libcupti.", "libnvperf_", "libwarpscope_"};
  return std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return file.filename().string().starts_with(prefix); });
}

struct Search {
  std::mutex mutex;
  std::set<std::string> unnamed = unnamed_functions();
  std::set<std::string> files_read;
  std::optional<std::string> found;
};
}  // namespace
std::optional<std::string> find_unseen_call() {
  static Search& search = *new Search;  // Callbacks go on while the process exits.
  const std::lock_guard lock(search.mutex);
  if (search.unnamed.empty()) return std::nullopt;
  for (const std::string& file : loaded_files()) {
    if (search.found || search.files_read.contains(file) || belongs_to_tools(file)) continue;
    for (const std::string& name : names_in(file, {".dynstr", ".rodata"})) {
      if (search.unnamed.contains(name)) search.found = name;
    }
    search.files_read.insert(file);
  }
  return search.found;
}

}  // namespace warpscope::nvidia
