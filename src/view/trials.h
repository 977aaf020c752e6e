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

std::vector<std::string> trial_heads();
std::vector<std::string> cells_of(const Trial& trial, const Trials& trials);

}  // namespace warpscope::view
