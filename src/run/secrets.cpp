#include "run/secrets.h"

#include <boost/regex.hpp>

namespace warpscope::run {

std::vector<std::string> without_secrets(std::vector<std::string> command) {
  constexpr const char* kName =
      R"(-{0,2}(?:[\w.-]*[_.-])?(?i:token|secret|password|passwd|key|apikey|credentials?|auth))";
  static const boost::regex kFlag(std::string("(?=-)") + kName);
  // The last two also find what stands inside "sh -c '...'".
  static const boost::regex kInline(std::string(R"(((?:^|\s)(?:[A-Z_][A-Z0-9_]*=|)") + kName + "=|(?=-)" + kName +
                                    R"(\s+))(?:"[^"]*"|'[^']*'|\S+))");
  static const boost::regex kAssignment(std::string("((?:[A-Z_][A-Z0-9_]*|") + kName + ")=).*");
  static const boost::regex kAddress(R"((://)[^/@\s]+@)");
  constexpr std::size_t kLongestWord = 4096;
  bool follows_flag = false;
  for (std::string& word : command) {
    const bool hidden = follows_flag || word.size() > kLongestWord;
    follows_flag = !hidden && boost::regex_match(word, kFlag);
    if (hidden) word = "...";
    word = boost::regex_replace(word, boost::regex_match(word, kAssignment) ? kAssignment : kInline, "$1...");
    word = boost::regex_replace(word, kAddress, "$1...@");
  }
  return command;
}

}  // namespace warpscope::run
