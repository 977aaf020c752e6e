#include "nvidia/calls/unseen_calls.h"

#include <dlfcn.h>
#include <elf.h>

#include <deque>
#include <fstream>
#include <map>

#include "base/guest.h"
#include "engine/core/own_calls.h"
#include "nvidia/calls/call_table.h"
#include "nvidia/calls/call_trap.h"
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

// The strings among an ELF file's dynamic symbols that end like the name of a driver function. The loader has checked
// the file.
std::set<std::string> names_in(const fs::path& path) {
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
    if (each.sh_name >= titles.size() || std::string_view(&titles[each.sh_name]) != ".dynstr") continue;
    const std::string text = read_at(file, each.sh_offset, each.sh_size);
    constexpr std::size_t kLongestName = 80;
    for (std::size_t at = text.find("cu"); at != std::string::npos; at = text.find("cu", at + 1)) {
      const std::size_t length = strnlen(&text[at], kLongestName);
      if (length < kLongestName && text[at + 2] >= 'A' && text[at + 2] <= 'Z') names.emplace(text, at, length);
    }
  }
  return names;
}

// By address. One that is also exported under a name with a callback is left out.
std::map<Address, std::string> functions_without_callbacks() {
  std::map<Address, std::string> functions;
  std::set<Address> followed;
  void* library = dlopen(driver_path().c_str(), RTLD_NOW | RTLD_NOLOAD);
  for (const std::string& name : names_in(driver_path())) {
    const Address address = to_handle(dlsym(library, name.c_str()));
    const CallRole role = rule_for(name).rule.role;
    if (address == 0 || role == CallRole::kHarmless || role == CallRole::kSynchronize || is_followed(name)) {
      followed.insert(address);
    } else {
      functions.emplace(address, name);
    }
  }
  std::erase_if(functions, [&](const auto& entry) { return followed.contains(entry.first); });
  return functions;
}

// It lives for good, since calls go on while the process exits.
struct Watch {
  // These two do not change once the first trap is set.
  void (*listener)(std::string_view) noexcept = nullptr;
  std::map<Address, std::string> names;

  std::mutex mutex;
  std::deque<CallTrap> traps;
  std::optional<std::string> first_call;
};

Watch& watch() {
  static auto* const kWatch = new Watch;
  return *kWatch;
}

// After the first there is nothing more to learn, so all traps go.
void on_trapped_call(CallTrap& trap) noexcept {
  const auto work = [&] {
    const std::string& name = watch().names.at(trap.function());
    if (!OwnCalls::active()) watch().listener(name);
    note_unseen_call(name);
    const std::lock_guard lock(watch().mutex);
    for (const CallTrap& each : watch().traps) each.remove();
  };
  if (!run_as_guest(work)) work();
}
}  // namespace

void watch_for_unseen_calls(void (*listener)(std::string_view function) noexcept) {
  Watch& state = watch();
  state.listener = listener;
  state.names = functions_without_callbacks();
  const std::lock_guard lock(state.mutex);
  for (const auto& [address, name] : state.names) {
    try {
      state.traps.emplace_back(address, on_trapped_call);
    } catch (const Error&) {
      state.first_call = name;  // It may be called at any time without our knowing.
      return;
    }
  }
}

void note_unseen_call(std::string_view function) {
  const std::lock_guard lock(watch().mutex);
  if (!watch().first_call) watch().first_call = function;
}

std::optional<std::string> first_unseen_call() {
  const std::lock_guard lock(watch().mutex);
  return watch().first_call;
}

}  // namespace warpscope::nvidia
