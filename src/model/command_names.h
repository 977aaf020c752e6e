#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpscope {

// Stands for words of a command that were left out.
constexpr const char* kWordsLeftOut = "...";

// A command with only the names of its program and of what that runs, such as "torchrun ... train.py ...". Reports are
// passed around, and no list of patterns could find every secret among the other words. `is_runnable` says whether a
// word names a script or a program.
std::vector<std::string> names_in_command(const std::vector<std::string>& command,
                                          const std::function<bool(const std::string&)>& is_runnable);

// Whether it is a plain path with the extension of a script.
bool is_script_name(const std::string& word);

}  // namespace warpscope
