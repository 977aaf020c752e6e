#include "engine/copies/store.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace warpscope {

Store::Store() : Store(FileDescriptor(memfd_create("warpscope copies", MFD_CLOEXEC))) {}

Store::Store(FileDescriptor file) : file_(std::move(file)) {
  if (!file_) throw Error("cannot open a file for copies: " + system_reason());
  bytes_ = static_cast<std::uint64_t>(lseek(file_.get(), 0, SEEK_END));
}

Bytes Store::read(Stored stored) const {
  Bytes content(stored.bytes);
  if (pread(file_.get(), content.data(), content.size(), static_cast<off_t>(stored.offset)) != std::ssize(content))
    throw Error("cannot read the copies: " + system_reason());
  return content;
}

Stored Store::append(std::span<const std::uint8_t> content) {
  if (!write_all(file_, {reinterpret_cast<const char*>(content.data()), content.size()})) {
    is_full_ = true;
    throw MeasurementError(because(ReasonCode::kNoRoom));
  }
  return {std::exchange(bytes_, bytes_ + content.size()), content.size()};
}

void Store::cut_to(std::uint64_t bytes) {
  const auto end = static_cast<off_t>(bytes);
  if (ftruncate(file_.get(), end) != 0 || lseek(file_.get(), end, SEEK_SET) != end)
    throw Error("cannot free copies: " + system_reason());
  bytes_ = bytes;
}

std::uint64_t room_for_copies(Device& device, const Store& store) {
  rlimit file_size{};
  getrlimit(RLIMIT_FSIZE, &file_size);
  const std::uint64_t most =
      std::min<std::uint64_t>((device.spare_bytes(Tier::kHost) + store.bytes()) / 2, file_size.rlim_cur);
  return most - std::min(most, store.bytes());
}

}  // namespace warpscope
