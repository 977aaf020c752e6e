#pragma once

#include "analysis/totals/groups.h"

namespace warpscope::view {

// Shortens kernels' names to `most` characters, keeping the words that tell each from the others.
std::vector<std::string> short_names(const std::vector<std::string>& names, std::size_t most);

struct NameAndShape {
  std::string name;
  std::string shape;
};

// A different label for each row: its short name, its shape where names repeat, and a number where both do.
std::vector<std::string> row_labels(const std::vector<NameAndShape>& rows, std::size_t most);
std::vector<std::string> row_labels(const Profile& profile, const std::vector<Group>& groups, std::size_t most);

}  // namespace warpscope::view
