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

bool FrameWriter::append_all(std::span<const std::string_view> payloads) {
  std::string frames;
  for (const std::string_view payload : payloads)
    frames.append(encode(static_cast<std::uint32_t>(payload.size()))).append(payload);
  const bool fits =
      std::ranges::all_of(payloads, [](std::string_view payload) { return payload.size() <= kLargestFrameBytes; });
  const std::lock_guard lock(mutex_);
  errno = EFBIG;
  failed_ = failed_ || !fits || !write_all(file_, frames);
  return !failed_;
}

void FrameReader::read_new(const std::function<void(std::string_view)>& consume) {
  const FileDescriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return;
  const auto size = static_cast<std::uint64_t>(status.st_size);

  // Many frames are read at a time. What is returned holds until the next call.
  std::string buffer;
  std::uint64_t buffered_from = 0;
  const auto bytes_at = [&](std::uint64_t at, std::uint64_t bytes) -> std::optional<std::string_view> {
    if (at + bytes > size) return std::nullopt;
    if (at + bytes > buffered_from + buffer.size()) {
      buffered_from = at;
      buffer.resize(std::clamp(kMiB, bytes, size - at));
      if (pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(at)) != std::ssize(buffer))
        return std::nullopt;
    }
    return std::string_view(buffer).substr(at - buffered_from, bytes);
  };
  while (const std::optional<std::string_view> head = bytes_at(offset_, sizeof(std::uint32_t))) {
    const auto length = decode<std::uint32_t>(*head);
    if (length > kLargestFrameBytes) throw Error("a record is larger than 1 GiB");
    const std::optional<std::string_view> payload = bytes_at(offset_ + sizeof length, length);
    if (!payload) return;
    offset_ += sizeof length + length;
    consume(*payload);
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

void RecordWriter::emit_all(std::span<const Record> records) {
  std::vector<std::string> payloads;
  std::ranges::transform(records, std::back_inserter(payloads), encode<Record>);
  const std::vector<std::string_view> views(payloads.begin(), payloads.end());
  if (!views.empty() && !frames_.append_all(views) && !failed_.exchange(true)) on_failure_(errno);
}

std::optional<Record> decode_record(std::string_view frame) {
  if (frame == build_id()) return std::nullopt;
  // No record begins with a letter.
  if (frame.starts_with(build_id().front()))
    throw Error("they come from a collector of another build than the launcher");
  return decode<Record>(frame);
}

}  // namespace warpscope::spool
