#pragma once

#include <vector>

#include "model/launch.h"

namespace warpscope {

// Finds the sequence of launches that a program repeats, with the call site of each, and then follows the program
// through it. A launch is known by its signature, which can be had without PyTorch's operators. Not thread-safe.
class SiteCycle {
 public:
  enum class Pass : std::uint8_t { kNoGradients, kForward, kBackward };
  struct Launch {
    std::uint64_t signature = 0;
    CallSiteId site = 0;
    Pass pass = Pass::kNoGradients;

    bool operator==(const Launch&) const = default;
  };

  [[nodiscard]] bool is_found() const { return !cycle_.empty(); }

  // For a launch whose site is known.
  void note(const Launch& launch);
  // For one whose site is not. Nothing if there is no cycle, or if this launch leaves it.
  std::optional<CallSiteId> follow(std::uint64_t signature);
  // Some launches have passed unseen.
  void forget();

 private:
  void search();

  std::vector<Launch> history_;
  std::size_t next_search_ = 0;  // At this size of the history.
  // The repeats must cover this many launches. Leaving a cycle costs some launches their operators, so it rises each
  // time, until a cycle holds the program's rarer work too.
  std::size_t fewest_launches_ = 1024;
  std::vector<Launch> cycle_;
  std::size_t place_ = 0;  // Of the launch that is expected next.
};

}  // namespace warpscope
