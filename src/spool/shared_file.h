#pragma once

#include <fcntl.h>
#include <sys/mman.h>

#include <memory>

#include "base/error.h"
#include "base/files.h"

namespace warpscope::spool {

// A plain struct that lives in a file, where other processes see each change to it. A new file is written out as
// zeros, so a disk that fills up later cannot fault a change. Throws Error.
template <class Content>
std::shared_ptr<Content> map_shared_file(const std::filesystem::path& path) {
  if (!exists(path)) write_file(path, std::string(sizeof(Content), '\0'));
  const FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  void* mapped = mmap(nullptr, sizeof(Content), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) throw Error("cannot map " + path.string() + ": " + system_reason());
  return {static_cast<Content*>(mapped), [](Content* at) { munmap(at, sizeof(Content)); }};
}

}  // namespace warpscope::spool
