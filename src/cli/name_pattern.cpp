#include "cli/name_pattern.h"

#include <fmt/format.h>
#include <glob.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"

namespace warpscope::cli {

NamePattern::NamePattern(const std::string& text, const std::string& option) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      parts_.push_back({0, {text[at]}});
      continue;
    }
    const char macro = text[++at];
    const std::size_t close = text.find('}', at);
    if (macro == '%') {
      parts_.push_back({0, {text[at]}});
    } else if (macro == 'h') {
      parts_.push_back({0, host_name()});
    } else if (macro == 'p') {
      parts_.push_back({0, std::to_string(getpid())});
    } else if (macro == 'i') {
      parts_.push_back({'i'});
    } else if (macro == 'q' && text[at + 1] == '{' && close != std::string::npos && close > at + 2) {
      const std::string name = text.substr(at + 2, close - at - 2);
      const char* value = std::getenv(name.c_str());
      if (value == nullptr) unset_.push_back(name);
      parts_.push_back(value != nullptr ? Part{0, value} : Part{'q', name});
      at = close;
    } else {
      throw UsageError(fmt::format("--{}: '{}' has a % that is not %h, %p, %i, %q{{VAR}} or %%", option, text));
    }
  }
}

std::filesystem::path NamePattern::expand(const Variables& of_child) const {
  for (int index = 1;; ++index) {
    std::string name;
    for (const Part& part : parts_) {
      std::string text = part.macro == 'i' ? std::to_string(index) : part.text;
      if (part.macro == 'q') {
        text = of_child.contains(text) ? of_child.at(text) : "unset";
        std::ranges::replace(text, '/', '_');
      }
      name += text;
    }
    if (std::ranges::count(parts_, 'i', &Part::macro) == 0 || access(name.c_str(), F_OK) != 0) return name;
  }
}

std::vector<std::filesystem::path> NamePattern::existing() const {
  std::string pattern;
  for (const Part& part : parts_) {
    if (part.macro == 'i') return {};
    if (part.macro == 'q') pattern += '*';
    for (const char each : part.macro == 0 ? part.text : "") pattern += each == '/' ? "/" : std::string{'\\', each};
  }
  glob_t found{};
  std::vector<std::filesystem::path> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace warpscope::cli
