#pragma once

#include "analysis/totals/groups.h"

namespace warpscope {

// Launches of an old report and of a new one that did the same job.
struct Match {
  enum class By : std::uint8_t { kNameAndShape, kName, kPair };

  Group before;
  Group after;
  By by = By::kNameAndShape;
};

struct Matching {
  std::vector<Match> matches;
  std::vector<Group> only_before;
  std::vector<Group> only_after;
};

using Pairing = std::pair<std::string, std::string>;

// Throws UsageError if a pair names no kernel.
Matching match_launches(const Profile& before, const Profile& after, const std::vector<Pairing>& pairs,
                        bool only_pairs);

}  // namespace warpscope
