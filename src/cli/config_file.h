#pragma once

#include <string>
#include <vector>

namespace warpscope::cli {

struct ConfigLine {
  std::string origin;  // "FILE:LINE"
  std::string word;    // As it would stand on the command line: "-c=5" or "--csv".
};

struct ConfigFile {
  std::vector<ConfigLine> options;
  std::vector<std::string> warnings;
};

// The options under [Launch-and-attach] in an INI file and, for a command that only reads a report, those under
// [Import]. Throws UsageError.
ConfigFile read_config_file(const std::string& path, bool only_imports);

}  // namespace warpscope::cli
