#pragma once

#include <ostream>
#include <string_view>

namespace warpscope::cli {

void print_help(std::ostream& out);
// "man", "bash", "zsh" or "markdown".
void generate(std::ostream& out, std::string_view kind);

}  // namespace warpscope::cli
