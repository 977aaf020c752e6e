#pragma once

#include <filesystem>
#include <map>

#include "base/files.h"
#include "engine/core/device.h"

namespace warpscope {

// Lets a process that is short of GPU memory ask the run's other processes to free what their collectors hold. Each
// flag is a shared lock on one byte of a file for the GPU, so it goes when its process does. Needs the gate's lock.
class RoomSharing {
 public:
  enum class Flag : std::uint8_t { kHolds, kWants };

  explicit RoomSharing(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void set(const Device& device, Flag flag, bool is_set);
  [[nodiscard]] bool is_set_by_another(const Device& device, Flag flag);

 private:
  const FileDescriptor& file_of(const Device& device);

  std::filesystem::path folder_;
  std::map<std::string, FileDescriptor> files_;  // By the GPU's UUID.
};

}  // namespace warpscope
