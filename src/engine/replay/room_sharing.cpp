#include "engine/replay/room_sharing.h"

#include <fcntl.h>

namespace warpscope {
namespace {
struct flock lock_on(RoomSharing::Flag flag, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(flag), .l_len = 1};
}
}  // namespace

// Without the file, as when the launcher has been killed, no flag is ever seen.
const FileDescriptor& RoomSharing::file_of(const Device& device) {
  const auto [file, is_new] = files_.try_emplace(device.info().uuid);
  if (is_new)
    file->second =
        FileDescriptor(open((folder_ / ("room-" + file->first)).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  return file->second;
}

void RoomSharing::set(const Device& device, Flag flag, bool is_set) {
  struct flock lock = lock_on(flag, is_set ? F_RDLCK : F_UNLCK);
  fcntl(file_of(device).get(), F_SETLK, &lock);
}

bool RoomSharing::is_set_by_another(const Device& device, Flag flag) {
  struct flock lock = lock_on(flag, F_WRLCK);
  return fcntl(file_of(device).get(), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace warpscope
