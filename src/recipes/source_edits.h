#pragma once

#include <functional>

#include "recipes/recipe.h"

// Writing recipes into a program. A trial runs copies of the user's files with these edits, so what it measures is what
// the user gets by pasting them.
namespace warpscope {

using Combination = std::vector<const Recipe*>;

// The new text of each file that the recipes change. `read` gives a file's text as it was when the facts were taken.
std::map<std::string, std::string> edited_files(const Combination& recipes, const ProgramFacts& facts,
                                                const std::function<std::string(const std::string&)>& read);

// The same edits as Python for a person to paste, with a comment on where each goes. It quotes none of their own code.
std::string lines_to_paste(const Combination& recipes, const ProgramFacts& facts);

}  // namespace warpscope
