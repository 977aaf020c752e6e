#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

// A name as users type it: exact, or a regular expression after "regex:".
class Pattern {
 public:
  enum class Extent : std::uint8_t { kAnywhere, kWhole };

  static constexpr std::size_t kLongestText = 16384;

  // Throws UsageError, naming `flag`, if the expression is wrong.
  Pattern(std::string_view text, std::string_view flag, Extent extent = Extent::kAnywhere);

  [[nodiscard]] bool matches(std::string_view name) const;
  [[nodiscard]] bool is_regex() const { return regex_ != nullptr; }

 private:
  struct Regex;

  std::string exact_;
  std::shared_ptr<const Regex> regex_;
  Extent extent_;
};

std::vector<Pattern> compile_patterns(const std::vector<std::string>& texts, std::string_view flag);
bool any_matches(const std::vector<Pattern>& patterns, std::string_view name);

}  // namespace warpscope
