#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

// Up to `most` of the candidates, the most similar to `name` first.
std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                       std::size_t most);

}  // namespace warpscope
