#pragma once

#include <set>

#include "analysis/memory/memory_answer.h"

namespace warpscope {

// Which of the program's calls into a model have had a backward pass. A backward site ends with the stack of its
// forward operator.
class BackwardPasses {
 public:
  BackwardPasses(const Profile& profile, const MemoryUse& use);

  [[nodiscard]] bool exist() const { return !stacks_.empty(); }
  [[nodiscard]] bool follow(const CallSite& forward) const;

 private:
  std::set<std::uint64_t> stacks_;  // Hashes of every outer part of their stacks.
};

// `answer` needs all but its changes.
std::vector<MemoryChange> changes_to_memory(const Profile& profile, const MemoryAnswer& answer,
                                            const BackwardPasses& backward);

}  // namespace warpscope
