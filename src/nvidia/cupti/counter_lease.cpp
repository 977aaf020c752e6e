#include "nvidia/cupti/counter_lease.h"

#include <fcntl.h>

#include <cerrno>
#include <map>
#include <mutex>

#include "base/hash.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {
// The lock is on one byte of /dev/null, which every user can open and nobody has to remove. It belongs to the open
// file, so the program's own use of /dev/null does not release it.
bool set_lock(const FileDescriptor& file, short type, off_t byte) {
  struct flock lock {
    .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1
  };
  return fcntl(file.get(), F_OFD_SETLK, &lock) == 0 || errno != EAGAIN;
}
}  // namespace

CounterLease::CounterLease(const std::string& gpu_uuid) {
  // They live for good, since collectors run while the process exits.
  static auto& mutex = *new std::mutex;
  static auto& held = *new std::map<std::string, std::weak_ptr<const FileDescriptor>>;
  const std::lock_guard guard(mutex);
  lock_ = held[gpu_uuid].lock();
  if (lock_) return;
  const auto byte = static_cast<off_t>(hash_of(gpu_uuid) / 4);
  // A forked child has the open file too, so closing it would not be enough.
  lock_.reset(new FileDescriptor(open("/dev/null", O_RDWR | O_CLOEXEC)), [byte](const FileDescriptor* file) {
    set_lock(*file, F_UNLCK, byte);
    delete file;
  });
  if (!set_lock(*lock_, F_WRLCK, byte)) check(CUPTI_ERROR_HARDWARE_BUSY, "reserve the counters");
  held[gpu_uuid] = lock_;
}

}  // namespace warpscope::nvidia
