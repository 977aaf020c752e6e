#pragma once

#include <deque>

#include "engine/copies/saved_launch.h"
#include "engine/copies/store.h"

// The .wscap format, which docs/capture.md describes. A file comes from strangers, so reading checks all of it.
namespace warpscope::rerun {

constexpr std::string_view kSignature = "\x89WSCAP\r\n";
constexpr std::uint32_t kFormatVersion = 1;

// A capture, with the content that its launch refers to.
struct Captured {
  SavedLaunch launch;
  Store store;
};

// The file's content, ready to be written.
class PackedCapture {
 public:
  explicit PackedCapture(const Captured& captured);

  [[nodiscard]] std::uint64_t bytes() const;
  // Only its owner may read the file. Returns its name, as `publish_file` does.
  [[nodiscard]] std::filesystem::path write(const std::filesystem::path& path, IfTaken if_taken) const;

 private:
  std::string head_;
  std::deque<std::string> blocks_;
};

// Throws UsageError if the file is no capture, is damaged or is newer, and Error if its memory exceeds `most_bytes`.
Captured read_capture(const std::filesystem::path& path, std::uint64_t most_bytes);

}  // namespace warpscope::rerun
