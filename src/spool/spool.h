#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "base/files.h"
#include "model/records.h"

// An append-only file of frames, each a 32-bit length and that many bytes.
namespace warpscope::spool {

constexpr std::uint64_t kLargestFrameBytes = kGiB;

class FrameWriter {
 public:
  explicit FrameWriter(const std::filesystem::path& path);
  // Thread-safe. After one failure nothing more is written, so only the last frame can be cut short.
  bool append(std::string_view payload);
  // The same for bytes that are frames already.
  bool append_frames(std::string_view frames, std::size_t largest_payload_bytes);
  [[nodiscard]] const FileDescriptor& file() const { return file_; }

 private:
  FileDescriptor file_;
  std::mutex mutex_;
  bool failed_ = false;
};

// Follows a file that another process may still be writing. It holds no descriptor, since a job has many.
class FrameReader {
 public:
  explicit FrameReader(std::filesystem::path path) : path_(std::move(path)) {}
  // Passes on each whole frame that has appeared since the last call.
  void read_new(const std::function<void(std::string_view)>& consume);
  // For a spool whose writer is gone, after `read_new`: passes on the frames that it had held back.
  void read_held_back(const std::function<void(std::string_view)>& consume) const;
  // Forgets a frame that its writer never finished, so that another writer can append.
  void cut_unfinished_frame() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Gives the disk space of what has been read back to the file system.
  void discard_read() const;

 private:
  std::filesystem::path path_;
  std::uint64_t offset_ = 0;
};

struct HeldFrames;

// A spool is a file of frames, each a record. One process at a time writes it, and is present in it meanwhile. Each
// begins with a frame that holds the writer's build ID.
//
// A write costs more than the launch that it tells of. So the records that the program's own calls make are held back
// until any other comes. They wait in a mapped file beside the spool, where they outlive a crash.
class RecordWriter final : public RecordSink {
 public:
  // `on_failure` is told errno when a record is lost.
  RecordWriter(const std::filesystem::path& path, std::function<void(int)> on_failure);

  void emit(const Record& record) override;
  void emit_all(std::span<const Record> records) override;
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  void write_out(std::size_t largest_payload_bytes);

  FrameWriter frames_;
  std::mutex mutex_;
  std::shared_ptr<HeldFrames> held_;
  std::string encoded_;  // Kept for its memory.
  std::function<void(int)> on_failure_;
  std::atomic<bool> failed_ = false;
};

// Nothing for a frame that holds a build ID. Throws Error if it is damaged, or if that ID is not ours.
std::optional<Record> decode_record(std::string_view frame);

}  // namespace warpscope::spool
