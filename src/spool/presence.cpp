#include "spool/presence.h"

#include <fcntl.h>

#include "base/error.h"

namespace warpscope::spool {

void mark_presence(const FileDescriptor& file) {
  struct flock whole_file {
    .l_type = F_WRLCK
  };
  if (fcntl(file.get(), F_SETLK, &whole_file) != 0)
    throw Error("cannot lock a file in the run's folder: " + system_reason() + ". Set TMPDIR to a local folder");
}

std::optional<Presence> presence_in(const std::filesystem::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // A folder that is gone has nobody in it. After any other failure, the process is taken to be there still.
  if (!file) return errno == ENOENT ? std::nullopt : std::optional(Presence{});
  struct flock holder {
    .l_type = F_RDLCK
  };
  if (fcntl(file.get(), F_GETLK, &holder) != 0) return Presence{};
  if (holder.l_type == F_UNLCK) return std::nullopt;
  return Presence{holder.l_pid > 0 ? std::optional(holder.l_pid) : std::nullopt};
}

}  // namespace warpscope::spool
