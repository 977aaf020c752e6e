#include "model/command_names.h"

#include <algorithm>
#include <filesystem>
#include <string_view>

namespace warpscope {

bool is_script_name(const std::string& word) {
  constexpr std::string_view kExtensions[] = {".py", ".sh", ".bash", ".jl",  ".js",
                                              ".rb", ".pl", ".R",    ".lua", ".ipynb"};
  return !word.starts_with('-') && word.find_first_of("=:?&\"'\n ") == std::string::npos &&
         std::ranges::any_of(kExtensions, [&](std::string_view extension) { return word.ends_with(extension); });
}

std::vector<std::string> names_in_command(const std::vector<std::string>& command,
                                          const std::function<bool(const std::string&)>& is_runnable) {
  if (command.empty()) return {};
  std::vector<std::string> names = {command.front()};
  bool has_script = is_script_name(command.front());
  for (std::size_t at = 1; at < command.size(); ++at) {
    const std::string& word = command[at];
    const bool follows_python = std::filesystem::path(names.back()).filename().string().starts_with("python");
    if (!has_script && follows_python && word == "-m" && at + 1 < command.size()) {
      names.insert(names.end(), {word, command[++at]});
      has_script = true;
    } else if (!has_script && is_runnable(word)) {
      names.push_back(word);
      has_script = is_script_name(word);
    } else if (names.back() != kWordsLeftOut) {
      names.emplace_back(kWordsLeftOut);
    }
  }
  return names;
}

}  // namespace warpscope
