#pragma once

#include <string_view>

#include "model/samples.h"

namespace warpscope::view {

struct StallMeaning {
  std::string_view reason;
  std::string_view words;
  std::string_view remedy;  // Empty for a state that is not a problem.
};

// An unknown reason stands for itself.
StallMeaning meaning_of(std::string_view reason);

// "waiting at a barrier 61%, issuing 12%"
std::string stalls_in_words(const Stalls& stalls, std::size_t most);

}  // namespace warpscope::view
