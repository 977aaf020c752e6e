#include "select/nvtx_filter.h"

#include <algorithm>

#include "base/error.h"

namespace warpscope {
namespace {

constexpr std::string_view kRegexPrefix = "regex:";

bool is_escaped(std::string_view text, std::size_t at) {
  std::size_t backslashes = 0;
  while (backslashes < at && text[at - backslashes - 1] == '\\') ++backslashes;
  return backslashes % 2 == 1;
}

// Splits at separators that are not escaped, nor inside the brackets or braces of a regular expression.
std::vector<std::string_view> split(std::string_view text, char separator, bool regex) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (regex && (text[at] == '[' || text[at] == '{')) {
      ++depth;
    } else if (depth > 0 && (text[at] == ']' || text[at] == '}')) {
      --depth;
    } else if (text[at] == separator && depth == 0) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

Pattern pattern_of(std::string_view text, bool regex, std::string_view flag) {
  if (regex) return {std::string(kRegexPrefix).append(text), flag, Pattern::Extent::kWhole};
  std::string name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    name += text[at];
  }
  return {name, flag};
}

bool take_regex_prefix(std::string_view& text) {
  if (!text.starts_with(kRegexPrefix)) return false;
  text.remove_prefix(kRegexPrefix.size());
  return true;
}

}  // namespace

NvtxFilter::NvtxFilter(std::string_view text, std::string_view flag) {
  const auto refuse = [whole = std::string(text), flag](std::string_view why) {
    return UsageError(std::string(flag) + ": '" + whole + "' " + std::string(why));
  };
  if (text.size() > Pattern::kLongestText) throw UsageError(std::string(flag) + ": longer than 16384 bytes");
  bool regex = take_regex_prefix(text);
  if (const auto parts = split(text, '@', regex); parts.size() > 1) {
    domain_ = pattern_of(parts.front(), regex, flag);
    text.remove_prefix(parts.front().size() + 1);
    regex = take_regex_prefix(text) || regex;
  }

  bool adjacent = !regex && text.starts_with('[');
  if (adjacent) text.remove_prefix(1);
  // In a regular expression, a bracket that closes a character class is not ours.
  innermost_ = text.ends_with(']') && !is_escaped(text, text.size() - 1) && split(text, ']', regex).back().empty();
  if (innermost_) text.remove_suffix(1);
  std::vector<std::string_view> names = split(text, '/', regex);
  pushed_ = adjacent || innermost_ || names.size() > 1;
  if (!pushed_) names = split(text, ',', regex);
  if (pushed_ && names.size() > 1 && names.back().empty()) names.pop_back();
  if (names.size() > kMostSteps) throw refuse("names more than 64 ranges");

  for (const std::string_view name : names) {
    if (name.empty()) throw refuse("has an empty range name. Write NAME for a start/end range, or NAME/ for push/pop");
    if (pushed_ && name == "*") {
      adjacent = false;
      continue;
    }
    const bool any_name = pushed_ && name == "+";
    steps_.push_back({pattern_of(any_name ? ".*" : name, regex || any_name, flag), adjacent});
    adjacent = true;
  }
  innermost_ = innermost_ && adjacent;
}

bool NvtxFilter::matches(const NvtxStack& stack) const {
  std::vector<const NvtxRange*> ranges;
  for (const NvtxRange& range : stack) {
    if (range.pushed == pushed_ && (!domain_ || domain_->matches(range.domain))) ranges.push_back(&range);
  }
  if (pushed_) {
    // PyTorch adds labels of its own, which must not come between the ranges that an expression names.
    return matches_pushed(ranges) ||
           (std::erase_if(ranges, [](const NvtxRange* range) { return range->is_label(); }) > 0 &&
            matches_pushed(ranges));
  }
  return std::ranges::all_of(steps_, [&](const Step& step) {
    return std::ranges::any_of(ranges, [&](const NvtxRange* range) { return step.name.matches(range->name); });
  });
}

bool NvtxFilter::matches_pushed(const std::vector<const NvtxRange*>& ranges) const {
  // ends[n]: the steps so far can match with the last of them on the n-th range from the bottom.
  std::vector<bool> ends(ranges.size() + 1);
  ends[0] = true;
  for (const Step& step : steps_) {
    std::vector<bool> next(ends.size());
    bool ended_earlier = false;
    for (std::size_t at = 0; at < ranges.size(); ++at) {
      ended_earlier = ended_earlier || ends[at];
      next[at + 1] = (step.adjacent ? ends[at] : ended_earlier) && step.name.matches(ranges[at]->name);
    }
    ends = std::move(next);
  }
  return innermost_ ? ends.back() : std::find(ends.begin(), ends.end(), true) != ends.end();
}

}  // namespace warpscope
