#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

// Arithmetic on metrics: + - * /, brackets, numbers, and "a|b" for the first of several names that has a value. The
// last alternative may be a number.
class Formula {
 public:
  using Alternatives = std::vector<std::string>;
  using Lookup = std::function<std::optional<double>(const std::string&)>;

  static constexpr std::size_t kLongestText = 16384;
  static constexpr int kDeepestNesting = 64;

  Formula() = default;
  // Throws Error, saying what is wrong.
  explicit Formula(std::string_view text);

  // Nothing if a metric is missing, or on a division by zero.
  [[nodiscard]] std::optional<double> evaluate(const Lookup& lookup) const;
  [[nodiscard]] std::vector<Alternatives> metrics() const;
  // The names, if the formula is one metric and no more.
  [[nodiscard]] Alternatives plain_metric() const { return steps_.size() == 1 ? steps_[0].names : Alternatives{}; }

 private:
  // In postfix order.
  struct Step {
    char operation = 0;
    std::optional<double> number;
    Alternatives names;
  };
  class Parser;

  std::vector<Step> steps_;
};

}  // namespace warpscope
