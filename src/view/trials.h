#pragma once

#include <string_view>

#include "model/trials.h"

// What the pages of `try` say.
namespace warpscope::view {

// "kept", "no-gain" and so on, as JSON has them.
std::string_view name_of(Trial::Outcome outcome);

// "tf32: 84.0 ms, 2.69x, kept"
std::string sentence_on(const Trial& trial);

// The result, in a few sentences.
std::vector<std::string> answer_of(const Trials& trials);
// How to read the figures, and what is missing.
std::vector<std::string> notes_of(const Trials& trials);

// The first and the last column hold words, and the others figures.
struct TrialTable {
  std::vector<std::string> heads;
  std::vector<std::vector<std::string>> rows;
};

// One for the changes that leave the arithmetic alone and one for the others, where there are any.
std::vector<TrialTable> tables_of(const Trials& trials);

}  // namespace warpscope::view
