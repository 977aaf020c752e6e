#pragma once

#include <optional>

#include "base/files.h"

// A process ID means something only in its own PID namespace, and a program in a container has another than the
// launcher. So a process is found through a lock that it holds on a file: the kernel names a lock's holder as the
// asker would know it, and drops the lock when the holder ends.
namespace warpscope::spool {

// Lasts until this process closes any descriptor of the file. Its children do not inherit it.
void mark_presence(const FileDescriptor& file);

struct Presence {
  std::optional<pid_t> pid;  // None if the process lies outside this one's PID namespace.
};

// Nothing if no other process is present in the file.
std::optional<Presence> presence_in(const std::filesystem::path& path);

}  // namespace warpscope::spool
