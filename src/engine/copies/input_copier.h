#pragma once

#include "base/files.h"
#include "engine/copies/messages.h"
#include "engine/core/memory_map.h"
#include "engine/core/submission.h"

namespace warpscope {

// The file in memory that holds the content of a batch.
class Store {
 public:
  Store();

  Stored append(std::span<const std::uint8_t> content);
  // Forgets all that came after.
  void cut_to(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] const FileDescriptor& file() const { return file_; }

 private:
  FileDescriptor file_;
  std::uint64_t bytes_ = 0;
};

// Makes a job of a submission, by copying the memory that its arguments lead to, and all that this leads to in turn. It
// only reads the program's memory. The work ahead of it in its stream must have ended. Throws Error, as when the copies
// would take more than `room` bytes.
Job copy_inputs(const Submission& submission, const MemoryMap& memory, Store& store, std::uint64_t room,
                Duration limit);

}  // namespace warpscope
