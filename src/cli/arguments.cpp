#include "cli/arguments.h"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "base/error.h"
#include "base/spelling.h"
#include "cli/config_file.h"

namespace warpscope::cli {
namespace {

constexpr int kOperandCode = 1;  // What getopt returns for a word that is no option.
constexpr int kFirstLongCode = 256;

bool parse_boolean(const std::string& option, const std::string& text) {
  const std::string word = boost::to_lower_copy(text);
  if (word == "yes" || word == "on" || word == "true" || word == "1") return true;
  if (word == "no" || word == "off" || word == "false" || word == "0") return false;
  throw UsageError(fmt::format("--{}: '{}' is not yes or no. Use yes/no, on/off, true/false or 1/0", option, text));
}

// Commas inside brackets belong to a regular expression.
std::vector<std::string> split_list(const std::string& text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char each : text) {
    if (each == '(' || each == '[' || each == '{') ++depth;
    if (each == ')' || each == ']' || each == '}') --depth;
    if (each == ',' && depth <= 0) {
      items.emplace_back();
    } else {
      items.back().push_back(each);
    }
  }
  for (std::string& item : items) boost::trim(item);
  std::erase(items, "");
  return items;
}

void refuse_long_dash(const std::string& word) {
  std::string_view rest = word;
  bool found = false;
  for (bool more = true; more;) {
    const bool is_long = rest.starts_with("\u2013") || rest.starts_with("\u2014") || rest.starts_with("\u2212");
    more = is_long || rest.starts_with('-');
    found = found || is_long;
    if (more) rest.remove_prefix(is_long ? 3 : 1);
  }
  if (found) {
    throw UsageError(fmt::format("'{}' starts with a long dash, as flags pasted from web pages do. Type it as {}{}",
                                 word, rest.size() == 1 ? "-" : "--", rest));
  }
}

[[noreturn]] void refuse_unknown(const std::string& word) {
  refuse_long_dash(word);
  const std::string flag = word.substr(0, word.find('='));
  if (flag == "--attach" || flag == "--hostname" || flag == "--port")
    throw UsageError(flag +
                     " is not supported. To record a process that is running on this host, use 'warpscope advise --pid "
                     "ID' or 'warpscope survey --pid ID'");
  if (flag.starts_with("--communicator") || flag.starts_with("--lockstep")) {
    throw UsageError(flag +
                     " is not supported: warpscope does not launch in lockstep. For kernels that wait for other "
                     "processes, use --replay-mode step");
  }
  std::vector<std::string> names;
  std::vector<std::string> completions;
  for (const OptionSpec& option : option_table()) {
    if (option.group.empty()) continue;
    names.push_back(std::string("--") + option.name);
    if (names.back().starts_with(flag)) completions.push_back(names.back());
  }
  if (completions.size() > 1)
    throw UsageError(fmt::format("{} could mean {}. Spell it out", flag, fmt::join(completions, " or ")));
  throw UsageError(fmt::format("unknown option {}. Did you mean {}? 'warpscope --help' lists them all", flag,
                               nearest_names(flag, names, 1)[0]));
}

const OptionSpec& option_coded(int code) {
  return code >= kFirstLongCode ? option_table()[code - kFirstLongCode]
                                : *std::ranges::find(option_table(), code, &OptionSpec::letter);
}

}  // namespace

std::uint64_t parse_count(const std::string& option, std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw UsageError(fmt::format("--{}: '{}' is not a whole number of 0 or more", option, text));
  }
  return count;
}

double parse_amount(const std::string& option, std::string_view text, std::string_view suffix) {
  constexpr double kLargest = 1e9;
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  const std::string_view rest = text.substr(end - text.data());
  if (error != std::errc{} || (!rest.empty() && rest != suffix) || !(amount >= 0 && amount <= kLargest)) {
    throw UsageError(fmt::format("--{}: '{}' is not a number of 0 or more, such as 5 or 2.5{}", option, text, suffix));
  }
  return amount;
}

Arguments::Arguments(std::vector<std::string> words) {
  const auto verb = std::ranges::find(verb_table(), words.empty() ? "" : words[0], &VerbSpec::name);
  if (verb != verb_table().end() && verb->verb != kProfile) {
    verb_ = verb->verb;
    words.erase(words.begin());
  }
  parse(std::move(words));
  if (has("config-file-path") && flag("config-file", true)) read_config(text("config-file-path"));
}

void Arguments::parse(std::vector<std::string> words) {
  // Flags after a program's name are its own. Among reports they are ours.
  std::string letters = (verb_ & kVerbsOnFiles) != 0 ? "-:" : "+:";
  std::vector<option> options;
  for (int code = kFirstLongCode; const OptionSpec& spec : option_table()) {
    const bool is_switch = spec.takes == Takes::kNothing;
    options.push_back({spec.name, is_switch ? optional_argument : required_argument, nullptr, code});
    // Scripts use this prefix, which would otherwise fit --target-processes-filter too.
    if (spec.name == std::string_view("target-processes"))
      options.push_back({"target-process", required_argument, nullptr, code});
    if (spec.letter != 0) letters += spec.letter + std::string(is_switch ? "" : ":");
    ++code;
  }
  options.push_back({});
  words.insert(words.begin(), "warpscope");
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());

  optind = 0;
  for (;;) {
    const auto at = static_cast<std::size_t>(std::max(optind, 1));
    const int code =
        getopt_long(static_cast<int>(pointers.size()), pointers.data(), letters.c_str(), options.data(), nullptr);
    if (code == -1) break;
    if (code == '?') refuse_unknown(words[at]);
    if (code == ':')
      throw UsageError(fmt::format("--{} needs a value: {}", option_coded(optopt).name, option_coded(optopt).value));
    std::string value = optarg != nullptr ? optarg : "yes";
    if (code == kOperandCode) {
      operands_.push_back(value);
      continue;
    }
    // getopt keeps the sign of "-c=5".
    if (code < kFirstLongCode && value.starts_with('=') && words[at].size() > 2) value.erase(0, 1);
    add(option_coded(code), value);
  }
  operands_.insert(operands_.end(), words.begin() + optind, words.end());
  if (!operands_.empty() && words[optind - 1] != "--") refuse_long_dash(operands_[0]);
}

void Arguments::add(const OptionSpec& option, const std::string& value) {
  const std::string name = option.name;
  if ((option.verbs & verb_) == 0) {
    const std::string_view verb = std::ranges::find(verb_table(), verb_, &VerbSpec::verb)->name;
    throw UsageError(
        fmt::format("--{} does not apply to 'warpscope {}'. Leave it out", name, verb.empty() ? "PROGRAM" : verb));
  }
  if (name == "mode" && value != "launch-and-attach") refuse_unknown("--attach");
  const std::vector<std::string> items = option.takes == Takes::kList ? split_list(value) : std::vector{value};
  if (items.empty() || value.empty()) throw UsageError(fmt::format("--{} needs a value: {}", name, option.value));
  if (option.takes == Takes::kNothing || option.takes == Takes::kBoolean) parse_boolean(name, value);
  if (option.takes == Takes::kCount) parse_count(name, value);
  if (option.takes == Takes::kSeconds) parse_amount(name, value, "s");
  if (option.takes == Takes::kChoice && std::ranges::count(choices_of(option), value) == 0) {
    throw UsageError(
        fmt::format("--{}: '{}' is not known. Choose from {}", name, value, fmt::join(choices_of(option), ", ")));
  }
  values_[name].insert(values_[name].end(), items.begin(), items.end());
}

void Arguments::read_config(const std::string& path) {
  Arguments config;
  config.verb_ = verb_;
  ConfigFile file = read_config_file(path, has("import") && operands_.empty());
  warnings_ = std::move(file.warnings);
  for (const auto& [origin, word] : file.options) {
    try {
      config.parse({word});
      if (!config.operands_.empty()) {
        throw UsageError("'" + word + "' is not an option. Write lines such as -c=5 or --csv");
      }
    } catch (const UsageError& error) {
      throw UsageError(origin + ": " + error.what());
    }
    for (const auto& [name, values] : config.values_) {
      if (!has(name)) origins_.try_emplace(name, origin);
    }
  }
  values_.merge(config.values_);
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>{};
}

std::string Arguments::text(const std::string& name, const std::string& otherwise) const {
  return has(name) ? values_.at(name).back() : otherwise;
}

bool Arguments::flag(const std::string& name, bool otherwise) const {
  return has(name) ? parse_boolean(name, text(name)) : otherwise;
}

std::optional<std::uint64_t> Arguments::count(const std::string& name) const {
  return has(name) ? std::optional(parse_count(name, text(name))) : std::nullopt;
}

std::optional<Duration> Arguments::seconds(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(parse_amount(name, text(name), "s")));
}

std::string Arguments::locate(const std::string& message) const {
  const auto origin =
      message.starts_with("--") ? origins_.find(message.substr(2, message.find_first_of(": ") - 2)) : origins_.end();
  return origin == origins_.end() ? message : origin->second + ": " + message;
}

}  // namespace warpscope::cli
