#pragma once

#include "base/files.h"
#include "engine/copies/messages.h"

namespace warpscope {

// The file that holds the content of a batch or of a capture.
class Store {
 public:
  // An empty one in memory.
  Store();
  // With all that the file holds. Throws Error if it could not be opened.
  explicit Store(FileDescriptor file);

  Stored append(std::span<const std::uint8_t> content);
  [[nodiscard]] Bytes read(Stored stored) const;
  // Forgets all that came after.
  void cut_to(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  // Whether an `append` has failed.
  [[nodiscard]] bool is_full() const { return is_full_; }
  [[nodiscard]] const FileDescriptor& file() const { return file_; }

 private:
  FileDescriptor file_;
  std::uint64_t bytes_ = 0;
  bool is_full_ = false;
};

// Half of the host's free memory. A file that outgrew its limit would send the program a signal.
std::uint64_t room_for_copies(Device& device, const Store& store);

}  // namespace warpscope
