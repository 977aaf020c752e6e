#include "base/pattern.h"

#include <algorithm>
#include <boost/regex.hpp>

#include "base/error.h"

namespace warpscope {

struct Pattern::Regex {
  boost::regex compiled;
};

Pattern::Pattern(std::string_view text, std::string_view flag, Extent extent) : exact_(text), extent_(extent) {
  constexpr std::string_view kPrefix = "regex:";
  if (text.size() > kLongestText) throw UsageError(std::string(flag) + ": a pattern is longer than 16384 bytes");
  if (!text.starts_with(kPrefix)) return;
  text.remove_prefix(kPrefix.size());
  try {
    regex_ = std::make_shared<Regex>(Regex{boost::regex(text.begin(), text.end())});
  } catch (const std::runtime_error& error) {
    const std::string_view why = error.what();
    throw UsageError(std::string(flag) + ": '" + std::string(text) + "' is not a regular expression (" +
                     std::string(why.substr(0, why.find('.'))) + "). Correct it, or escape special characters with \\");
  }
}

bool Pattern::matches(std::string_view name) const {
  if (!regex_) return name == exact_;
  try {
    return extent_ == Extent::kWhole ? boost::regex_match(name.begin(), name.end(), regex_->compiled)
                                     : boost::regex_search(name.begin(), name.end(), regex_->compiled);
  } catch (const std::runtime_error&) {
    throw Error("'" + exact_ + "' takes too long to match. Simplify it: avoid a repeat inside a repeat");
  }
}

std::vector<Pattern> compile_patterns(const std::vector<std::string>& texts, std::string_view flag) {
  std::vector<Pattern> patterns;
  patterns.reserve(texts.size());
  for (const std::string& text : texts) patterns.emplace_back(text, flag);
  return patterns;
}

bool any_matches(const std::vector<Pattern>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(name); });
}

}  // namespace warpscope
