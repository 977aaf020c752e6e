#pragma once

#include <filesystem>

#include "model/profile.h"

namespace warpscope::run {

// Turns the addresses in the call sites of a native program into functions and lines, with binutils' addr2line. Only
// for profiles made by this very run, since it opens the binaries that the sites name.
class HostLines {
 public:
  using FramesByAddress = std::map<std::uint64_t, std::vector<Frame>>;

  explicit HostLines(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

  // An address is looked up only the first time that it comes.
  void look_up(Profile& profile);

 private:
  std::filesystem::path scratch_;
  std::map<std::string, FramesByAddress> known_;  // By binary.
};

}  // namespace warpscope::run
