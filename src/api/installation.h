#pragma once

#include <filesystem>

namespace warpscope::api {

// Where warpscope's own files lie.
class Installation {
 public:
  // The one that the running program belongs to: the folder above its own.
  Installation();
  // The folder that holds bin/ and lib/.
  explicit Installation(std::filesystem::path prefix) : prefix_(std::move(prefix)) {}

  [[nodiscard]] std::filesystem::path command() const { return prefix_ / "bin/warpscope"; }
  [[nodiscard]] std::filesystem::path runner() const { return prefix_ / "lib/warpscope/warpscope-runner"; }
  [[nodiscard]] std::filesystem::path sandbox() const { return prefix_ / "lib/warpscope/warpscope-sandbox"; }
  // These two throw Error if the collector is missing, or is from another build than this code.
  [[nodiscard]] std::filesystem::path collector() const;
  [[nodiscard]] std::filesystem::path agent() const { return collector().replace_filename("libwarpscope_agent.so"); }

 private:
  std::filesystem::path prefix_;
};

}  // namespace warpscope::api
