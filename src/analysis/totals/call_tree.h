#pragma once

#include "analysis/totals/groups.h"

namespace warpscope {

// GPU time by the code that it comes from. A node's time includes that of the nodes below it.
struct CallTree {
  std::string name;
  std::uint64_t total_ns = 0;
  std::uint64_t launches = 0;
  std::vector<CallTree> children;  // The largest first.
};

// Whether launches are grouped by where they come from, and not by what they run.
constexpr bool groups_by_caller(GroupBy by) { return by >= GroupBy::kNvtx; }

// From the outermost in: the user's lines or functions, the modules, the operators, or the NVTX ranges. Never empty.
std::vector<std::string> path_of(const Profile& profile, const Launch& launch, GroupBy by);

CallTree call_tree_of(const Profile& profile, GroupBy by);

}  // namespace warpscope
