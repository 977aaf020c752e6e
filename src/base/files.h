#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/basics.h"

namespace warpscope {

// Both throw Error with the path and the system's reason.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes = kGiB);
void write_file(const std::filesystem::path& path, std::string_view content);

enum class IfTaken : std::uint8_t { kReplace, kNumber };
enum class Readers : std::uint8_t { kAsUsual, kOwner };
// Lets `fill` write an empty file beside `path`, and moves that into place once it is complete. Returns its name,
// which is NAME.2.EXT or the like if `path` is taken and must not be replaced.
std::filesystem::path publish_file(const std::filesystem::path& path, IfTaken if_taken,
                                   const std::function<void(const std::filesystem::path&)>& fill,
                                   Readers readers = Readers::kAsUsual);

// A text file as editors save it, without its byte-order mark and carriage returns.
std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes);

// The system's words for the current errno.
std::string system_reason();

// Empty if the variable is not set.
std::string environment(const char* name);

std::string host_name();

// Owns a file descriptor. A negative one is no file.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(other.descriptor_) { other.descriptor_ = -1; }
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

// Returns false, with errno set, if not all of it could be written.
bool write_all(const FileDescriptor& file, std::string_view content);

}  // namespace warpscope
