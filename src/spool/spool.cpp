#include "spool/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/build_id.h"
#include "spool/codec.h"
#include "spool/presence.h"
#include "spool/shared_file.h"

namespace warpscope::spool {

struct HeldFrames {
  static constexpr std::size_t kCapacity = 8000;  // Some dozens of launches.

  std::atomic<std::uint64_t> offset;  // Where in the spool they belong.
  std::atomic<std::uint64_t> bytes;
  std::array<char, kCapacity> content;

  [[nodiscard]] std::string_view frames() const { return {content.data(), std::min<std::size_t>(bytes, kCapacity)}; }
};

namespace {

using FrameLength = std::uint32_t;

std::filesystem::path held_beside(std::filesystem::path spool) { return spool.replace_extension("held"); }

// Returns the size of its payload.
std::size_t add_frame(const Record& record, std::string& frames) {
  const std::size_t start = frames.size();
  frames.append(sizeof(FrameLength), '\0');
  Encoder(frames).put(record);
  const std::size_t payload_bytes = frames.size() - start - sizeof(FrameLength);
  const auto length = static_cast<FrameLength>(payload_bytes);
  std::memcpy(&frames[start], &length, sizeof length);
  return payload_bytes;
}

}  // namespace

FrameWriter::FrameWriter(const std::filesystem::path& path)
    : file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
  if (!file_) throw Error("cannot write " + path.string() + ": " + system_reason());
}

bool FrameWriter::append(std::string_view payload) {
  return append_frames(encode(static_cast<FrameLength>(payload.size())).append(payload), payload.size());
}

bool FrameWriter::append_frames(std::string_view frames, std::size_t largest_payload_bytes) {
  const std::lock_guard lock(mutex_);
  errno = EFBIG;
  failed_ = failed_ || largest_payload_bytes > kLargestFrameBytes || !write_all(file_, frames);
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
  while (const std::optional<std::string_view> head = bytes_at(offset_, sizeof(FrameLength))) {
    const auto length = decode<FrameLength>(*head);
    if (length > kLargestFrameBytes) throw Error("a record is larger than 1 GiB");
    const std::optional<std::string_view> payload = bytes_at(offset_ + sizeof length, length);
    if (!payload) return;
    offset_ += sizeof length + length;
    consume(*payload);
  }
}

void FrameReader::read_held_back(const std::function<void(std::string_view)>& consume) const {
  const std::filesystem::path path = held_beside(path_);
  if (!exists(path)) return;
  const std::shared_ptr<const HeldFrames> held = map_shared_file<HeldFrames>(path);
  remove(path);
  // The writer may have ended while it wrote them out, so some may have been read already.
  if (offset_ < held->offset || offset_ >= held->offset + held->frames().size()) return;
  for (std::string_view rest = held->frames().substr(offset_ - held->offset); !rest.empty();) {
    const auto length = decode<FrameLength>(rest);
    consume(rest.substr(sizeof length, length));
    rest.remove_prefix(std::min(rest.size(), sizeof length + length));
  }
}

void FrameReader::cut_unfinished_frame() const { std::filesystem::resize_file(path_, offset_); }

void FrameReader::discard_read() const {
  // Where the file system cannot do this, the space comes back with the folder.
  const FileDescriptor file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(offset_));
}

RecordWriter::RecordWriter(const std::filesystem::path& path, std::function<void(int)> on_failure)
    : frames_(path), held_(map_shared_file<HeldFrames>(held_beside(path))), on_failure_(std::move(on_failure)) {
  mark_presence(frames_.file());
  frames_.append(build_id());  // If this fails, so does the first record.
  held_->bytes = 0;
  held_->offset = file_size(path);
}

// Writes what is held back, and then what has been encoded.
void RecordWriter::write_out(std::size_t largest_payload_bytes) {
  encoded_.insert(0, held_->frames());
  if (frames_.append_frames(encoded_, largest_payload_bytes)) {
    held_->bytes = 0;
    held_->offset += encoded_.size();
  } else if (!failed_.exchange(true)) {
    on_failure_(errno);
  }
  if (encoded_.capacity() > kMiB) encoded_ = std::string();
}

void RecordWriter::emit(const Record& record) {
  const std::lock_guard lock(mutex_);
  encoded_.clear();
  const std::size_t payload_bytes = add_frame(record, encoded_);
  const bool can_wait =
      std::holds_alternative<record::Launched>(record) || std::holds_alternative<TimelineEvent>(record);
  const std::size_t held_bytes = held_->bytes;
  if (!can_wait || failed_ || held_bytes + encoded_.size() > HeldFrames::kCapacity) {
    write_out(payload_bytes);
    return;
  }
  std::ranges::copy(encoded_, held_->content.begin() + held_bytes);
  held_->bytes.store(held_bytes + encoded_.size(), std::memory_order_release);
}

// These can be many, so they are encoded without the lock that a launch needs.
void RecordWriter::emit_all(std::span<const Record> records) {
  if (records.empty()) return;
  std::string frames;
  std::size_t largest_bytes = 0;
  for (const Record& record : records) largest_bytes = std::max(largest_bytes, add_frame(record, frames));
  const std::lock_guard lock(mutex_);
  encoded_ = std::move(frames);
  write_out(largest_bytes);
}

std::optional<Record> decode_record(std::string_view frame) {
  if (frame == build_id()) return std::nullopt;
  // No record begins with a letter.
  if (frame.starts_with(build_id().front()))
    throw Error("they come from a collector of another build than the launcher");
  return decode<Record>(frame);
}

}  // namespace warpscope::spool
