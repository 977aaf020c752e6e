#pragma once

#include "base/pattern.h"
#include "model/launch.h"

namespace warpscope {

// One value of --nvtx-include or --nvtx-exclude. docs/command-line.md gives the syntax.
class NvtxFilter {
 public:
  static constexpr std::size_t kMostSteps = 64;

  // Throws UsageError, naming `flag`.
  NvtxFilter(std::string_view text, std::string_view flag);

  [[nodiscard]] bool matches(const NvtxStack& stack) const;

 private:
  struct Step {
    Pattern name;
    bool adjacent = false;  // Nothing may stand between it and the step before, or the bottom of the stack.
  };

  [[nodiscard]] bool matches_pushed(const std::vector<const NvtxRange*>& ranges) const;

  std::optional<Pattern> domain_;
  std::vector<Step> steps_;
  bool pushed_ = false;
  bool innermost_ = false;
};

}  // namespace warpscope
