#include "attach/other_process.h"

#include <sys/uio.h>

#include <fstream>
#include <sstream>

namespace warpscope::attach {

std::string OtherProcess::status(std::string_view key) const {
  std::ifstream file(folder_ / "status");
  for (std::string name, rest; std::getline(file, name, ':') && std::getline(file, rest);) {
    std::string value;
    if (name == key && std::istringstream(rest) >> value) return value;
  }
  return "";
}

bool OtherProcess::is_running() const {
  const std::string state = status("State");
  return !state.empty() && state != "Z" && state != "X";
}

std::vector<std::string> OtherProcess::words_in(const char* file) const {
  std::vector<std::string> words;
  std::ifstream stream(folder_ / file);
  for (std::string word; std::getline(stream, word, '\0');) words.push_back(word);
  return words;
}

std::optional<std::string> OtherProcess::variable(const std::string& name) const {
  for (const std::string& entry : words_in("environ")) {
    if (entry.starts_with(name + "=")) return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> OtherProcess::entries_of(const char* name) const {
  std::vector<std::filesystem::path> paths;
  std::error_code ended;
  for (std::filesystem::directory_iterator entry(folder_ / name, ended), end; entry != end; entry.increment(ended))
    paths.push_back(entry->path());
  return paths;
}

std::vector<OtherProcess::Mapping> OtherProcess::mappings() const {
  std::vector<Mapping> all;
  std::ifstream maps(folder_ / "maps");
  Mapping mapping;
  char dash = 0;
  for (std::string rest;
       maps >> std::hex >> mapping.start >> dash >> mapping.end >> mapping.access && std::getline(maps, rest);) {
    mapping.file_name = rest.substr(rest.find('/') == std::string::npos ? rest.size() : rest.rfind('/') + 1);
    all.push_back(mapping);
  }
  return all;
}

bool OtherProcess::sees(const std::filesystem::path& path) const {
  std::error_code missing;
  return equivalent(path, folder_ / "root" / path.relative_path(), missing);
}

bool OtherProcess::read(Address from, std::span<std::byte> into) const {
  const iovec ours{into.data(), into.size()};
  const iovec theirs{reinterpret_cast<void*>(from), into.size()};
  return process_vm_readv(pid_, &ours, 1, &theirs, 1, 0) == std::ssize(into);
}

bool OtherProcess::write(Address to, std::span<const std::byte> content) const {
  const iovec ours{const_cast<std::byte*>(content.data()), content.size()};
  const iovec theirs{reinterpret_cast<void*>(to), content.size()};
  return process_vm_writev(pid_, &ours, 1, &theirs, 1, 0) == std::ssize(content);
}

}  // namespace warpscope::attach
