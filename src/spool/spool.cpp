#include "spool/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/build_id.h"
#include "spool/codec.h"
#include "spool/presence.h"

namespace warpscope::spool {

FrameWriter::FrameWriter(const std::filesystem::path& path)
    : file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
  if (!file_) throw Error("cannot write " + path.string() + ": " + system_reason());
}

bool FrameWriter::append(std::string_view payload) {
  const std::lock_guard lock(mutex_);
  errno = EFBIG;
  failed_ = failed_ || payload.size() > kLargestFrameBytes ||
            !write_all(file_, encode(static_cast<std::uint32_t>(payload.size())).append(payload));
  return !failed_;
}

void FrameReader::read_new(const std::function<void(std::string_view)>& consume) {
  const FileDescriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const auto read_at = [&](void* into, std::uint64_t bytes, std::uint64_t at) {
    return at + bytes <= size && pread(file.get(), into, bytes, static_cast<off_t>(at)) == static_cast<ssize_t>(bytes);
  };

  std::string payload;
  for (std::uint32_t length = 0; read_at(&length, sizeof length, offset_);) {
    if (length > kLargestFrameBytes) throw Error("a record is larger than 1 GiB");
    const std::uint64_t start = offset_ + sizeof length;
    if (start + length > size) return;
    payload.resize(length);
    if (!read_at(payload.data(), length, start)) return;
    offset_ = start + length;
    consume(payload);
  }
}

void FrameReader::cut_unfinished_frame() const { std::filesystem::resize_file(path_, offset_); }

void FrameReader::discard_read() const {
  // Where the file system cannot do this, the space comes back with the folder.
  const FileDescriptor file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(offset_));
}

RecordWriter::RecordWriter(const std::filesystem::path& path, std::function<void(int)> on_failure)
    : frames_(path), on_failure_(std::move(on_failure)) {
  mark_presence(frames_.file());
  frames_.append(build_id());  // If this fails, so does the first record.
}

void RecordWriter::emit(const Record& record) {
  if (!frames_.append(encode(record)) && !failed_.exchange(true)) on_failure_(errno);
}

std::optional<Record> decode_record(std::string_view frame) {
  if (frame == build_id()) return std::nullopt;
  // No record begins with a letter.
  if (frame.starts_with(build_id().front()))
    throw Error("they come from a collector of another build than the launcher");
  return decode<Record>(frame);
}

}  // namespace warpscope::spool
