#pragma once

#include <ostream>
#include <string_view>

#include "cli/option_table.h"

namespace warpscope::cli {

// With no verb, it lists all verbs too.
void print_help(std::ostream& out, Verb verb);
// "man", "bash", "zsh" or "markdown".
void generate(std::ostream& out, std::string_view kind);

}  // namespace warpscope::cli
