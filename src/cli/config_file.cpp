#include "cli/config_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "base/error.h"
#include "base/files.h"

namespace warpscope::cli {
namespace {

std::string without_comment(std::string line) {
  line.erase(std::min({line.size(), line.find(" #"), line.find(" ;"), line.find("\t#"), line.find("\t;")}));
  boost::trim(line);
  return line.starts_with(';') || line.starts_with('#') ? "" : line;
}

// "-c = '5'" and "-c 5" both become "-c=5".
std::string word_of(const std::string& line) {
  const std::size_t end = line.find_first_of("= \t");
  if (end == std::string::npos) return line;
  std::string value = boost::trim_copy(line.substr(end));
  if (value.starts_with('=')) value = boost::trim_copy(value.substr(1));
  const bool is_quoted = value.size() > 1 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0];
  return line.substr(0, end) + "=" + (is_quoted ? value.substr(1, value.size() - 2) : value);
}

}  // namespace

ConfigFile read_config_file(const std::string& path, bool only_imports) {
  std::istringstream lines;
  try {
    lines.str(read_text_file(path, kMiB));
  } catch (const Error& error) {
    throw UsageError(std::string("--config-file-path: ") + error.what());
  }
  ConfigFile file;
  std::string block;
  int number = 0;
  for (std::string raw; std::getline(lines, raw);) {
    const std::string origin = fmt::format("{}:{}", path, ++number);
    const std::string line = without_comment(raw);
    if (line.empty()) continue;
    if (line[0] == '[' && line.find(']') != std::string::npos) {
      block = boost::to_lower_copy(boost::trim_copy(line.substr(1, line.find(']') - 1)));
      if (block != "launch-and-attach" && block != "import" && block != "launch" && block != "attach") {
        throw UsageError(origin + ": this block is not known. Options go under [Launch-and-attach]");
      }
    } else if (block.empty()) {
      throw UsageError(origin + ": options go under the line [Launch-and-attach]");
    } else if (block == "launch-and-attach" || (block == "import" && only_imports)) {
      file.options.push_back({origin, word_of(line)});
    } else if (block != "import") {
      file.warnings.push_back(origin + ": this line is ignored, because options go under [Launch-and-attach]");
    }
  }
  return file;
}

}  // namespace warpscope::cli
