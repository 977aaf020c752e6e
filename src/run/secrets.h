#pragma once

#include <string>
#include <vector>

namespace warpscope::run {

// The command with the values of variables and of flags such as --token left out, since reports are passed around.
std::vector<std::string> without_secrets(std::vector<std::string> command);

}  // namespace warpscope::run
