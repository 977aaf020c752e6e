#include "view/commands.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace warpscope::view {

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

std::string rerun_command(const Settings& settings, std::vector<std::string> flags,
                          std::span<const std::string> whole_command) {
  const std::span<const std::string> command = whole_command.empty() ? settings.command : whole_command;
  if (settings.is_of_a_capture()) flags.insert(flags.begin(), "rerun");
  flags.insert(flags.begin(), "warpscope");
  flags.insert(flags.end(), settings.selecting_flags.begin(), settings.selecting_flags.end());
  if (!command.empty() && command.front().starts_with('-')) flags.emplace_back("--");
  flags.insert(flags.end(), command.begin(), command.end());
  return shell_line(flags);
}

std::string deeper_command(const Analysis& analysis) {
  const Profile& profile = analysis.view.profile;
  const Launch& launch = analysis.view.launch;
  std::vector<std::string> flags = {"--set", "detailed"};
  // Where the run itself skipped launches, only its own flags find this one again.
  const bool by_own_flags = std::ranges::any_of(profile.settings.selecting_flags, [](const std::string& flag) {
    return flag == "--launch-skip" || flag == "--kernel-id" || flag == "--top" || flag == "--filter-mode";
  });
  // A block that Python profiled has no command.
  if (profile.settings.command.empty() && profile.settings.command_of_format_1.empty())
    return "ws.profile(set=\"detailed\")";
  if (!by_own_flags && !profile.settings.is_of_a_capture()) {
    flags.insert(flags.end(), {"-k", profile.selecting_name(launch)});
    if (launch.earlier_namesakes > 0) flags.insert(flags.end(), {"-s", std::to_string(launch.earlier_namesakes)});
    flags.insert(flags.end(), {"-c", "1"});
  }
  return rerun_command(profile.settings, std::move(flags), analysis.whole_command);
}

}  // namespace warpscope::view
