#pragma once

#include <string_view>

namespace warpscope::embedded {

// A file that the build has put into the program.
struct File {
  std::string_view name;
  std::string_view content;
};

}  // namespace warpscope::embedded
