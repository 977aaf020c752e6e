#include "analysis/commands.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/regex.hpp>

namespace warpscope {

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool plain =
        !word.empty() &&
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%") ==
            std::string::npos;
    line += (line.empty() ? "" : " ") + (plain ? word : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'");
  }
  return line;
}

std::string rerun_command(const Settings& settings, std::vector<std::string> flags) {
  flags.insert(flags.begin(), "warpscope");
  flags.insert(flags.end(), settings.selecting_flags.begin(), settings.selecting_flags.end());
  if (!settings.command.empty() && settings.command.front().starts_with('-')) flags.emplace_back("--");
  flags.insert(flags.end(), settings.command.begin(), settings.command.end());
  return shell_line(flags);
}

std::string deeper_command(const Profile& profile, const Launch& launch, std::uint64_t earlier) {
  std::vector<std::string> flags = {"--set", "detailed"};
  // Where the run itself skipped launches, only its own flags find this one again.
  const bool by_own_flags = std::ranges::any_of(profile.settings.selecting_flags, [](const std::string& flag) {
    return flag == "--launch-skip" || flag == "--kernel-id" || flag == "--top";
  });
  if (!by_own_flags) {
    flags.insert(flags.end(), {"-k", profile.names_of(launch).function});
    if (earlier > 0) flags.insert(flags.end(), {"-s", std::to_string(earlier)});
    flags.insert(flags.end(), {"-c", "1"});
  }
  return rerun_command(profile.settings, std::move(flags));
}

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

}  // namespace warpscope
