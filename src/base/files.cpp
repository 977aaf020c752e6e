#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <random>

#include "base/error.h"

namespace warpscope {

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string system_reason() { return std::generic_category().message(errno); }

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 16384> chunk{};
  while (file) {
    const ssize_t got = read(file.get(), chunk.data(), chunk.size());
    if (got == 0) return content;
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) break;
    content.append(chunk.data(), static_cast<std::size_t>(got));
    if (content.size() > most_bytes) {
      throw Error("cannot read " + path.string() + ": it is larger than " + std::to_string(most_bytes) + " bytes");
    }
  }
  throw Error("cannot read " + path.string() + ": " + system_reason());
}

bool write_all(const FileDescriptor& file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(file.get(), content.data(), content.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file, content)) throw Error("cannot write " + path.string() + ": " + system_reason());
}

std::filesystem::path publish_file(const std::filesystem::path& path, IfTaken if_taken,
                                   const std::function<void(const std::filesystem::path&)>& fill, Readers readers) {
  const std::filesystem::path wanted = weakly_canonical(absolute(path));  // A link keeps pointing at the new file.
  const std::filesystem::path draft = wanted.parent_path() / (".warpscope-" + std::to_string(std::random_device()()));
  const FileDescriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::kOwner ? 0600 : 0666));
  try {
    if (!file) throw Error(system_reason());
    if (readers == Readers::kAsUsual && exists(wanted))
      permissions(draft, status(wanted).permissions() | std::filesystem::perms::owner_write);
    fill(draft);
    if (fsync(file.get()) != 0) throw Error(system_reason());
    // Unlike a rename, a link fails if the name is taken, also when ranks on several hosts race for it.
    std::filesystem::path target = wanted;
    for (int number = 2; if_taken == IfTaken::kNumber && link(draft.c_str(), target.c_str()) != 0 && errno == EEXIST;
         ++number) {
      target = std::filesystem::path(wanted).replace_extension(std::to_string(number) + wanted.extension().string());
    }
    if (std::rename(draft.c_str(), target.c_str()) != 0) throw Error(system_reason());
    unlink(draft.c_str());  // Renaming one link onto another leaves both.
    return target;
  } catch (const std::exception& error) {
    unlink(draft.c_str());
    throw Error("cannot write " + path.string() + ": " + error.what());
  }
}

std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::string text = read_file(path, most_bytes);
  // Windows editors and PowerShell save as UTF-16.
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    const std::size_t low = text[0] == '\xFF' ? 0 : 1;
    std::u16string wide;
    for (std::size_t at = 0; at + 1 < text.size(); at += 2) {
      wide += static_cast<char16_t>(static_cast<std::uint8_t>(text[at + low]) |
                                    static_cast<std::uint8_t>(text[at + 1 - low]) << 8U);
    }
    text = boost::locale::conv::utf_to_utf<char>(wide);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  boost::replace_all(text, "\u00A0", " ");
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace warpscope
