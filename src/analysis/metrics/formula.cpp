#include "analysis/metrics/formula.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"

namespace warpscope {

class Formula::Parser {
 public:
  Parser(std::string_view text, std::vector<Step>& steps) : rest_(text), steps_(steps) {}

  void parse() {
    sum(0);
    if (!rest_.empty()) fail("an operator");
  }

 private:
  [[noreturn]] void fail(const std::string& wanted) const {
    throw Error("the formula needs " + wanted +
                (rest_.empty() ? " at its end" : " at '" + std::string(rest_.substr(0, 20)) + "'"));
  }

  // Takes the next character if it is one of these. Returns 0 if not.
  char take(std::string_view among) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\n")));
    if (rest_.empty() || among.find(rest_.front()) == std::string_view::npos) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  void sum(int depth) {
    product(depth);
    while (const char operation = take("+-")) {
      product(depth);
      steps_.push_back({operation});
    }
  }

  void product(int depth) {
    operand(depth);
    while (const char operation = take("*/")) {
      operand(depth);
      steps_.push_back({operation});
    }
  }

  void operand(int depth) {
    if (depth > kDeepestNesting) throw Error("the formula is nested more than 64 deep");
    if (take("(") != 0) {
      sum(depth + 1);
      if (take(")") == 0) fail("')'");
      return;
    }
    Step step;
    do {
      take("");
      if (rest_.find_first_of("0123456789.-") == 0) {
        step.number = number();
      } else {
        step.names.push_back(name());
      }
    } while (!step.number && take("|") != 0);
    steps_.push_back(std::move(step));
  }

  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) fail("a number");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  std::string name() {
    const std::string_view word =
        rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."));
    if (word.empty()) fail("a metric or a number");
    rest_.remove_prefix(word.size());
    return std::string(word);
  }

  std::string_view rest_;
  std::vector<Step>& steps_;
};

Formula::Formula(std::string_view text) {
  if (text.size() > kLongestText) throw Error("the formula is longer than 16384 characters");
  Parser(text, steps_).parse();
}

std::optional<double> Formula::evaluate(const Lookup& lookup) const {
  std::vector<double> stack;
  for (const Step& step : steps_) {
    if (step.operation == 0) {
      std::optional<double> value;
      for (auto name = step.names.begin(); !value && name != step.names.end(); ++name) value = lookup(*name);
      if (!value) value = step.number;
      if (!value) return std::nullopt;
      stack.push_back(*value);
      continue;
    }
    const double right = stack.back();
    stack.pop_back();
    double& left = stack.back();
    if (step.operation == '+') left += right;
    if (step.operation == '-') left -= right;
    if (step.operation == '*') left *= right;
    if (step.operation == '/') left = right == 0 ? NAN : left / right;
  }
  return !stack.empty() && std::isfinite(stack.back()) ? std::optional(stack.back()) : std::nullopt;
}

std::vector<Formula::Alternatives> Formula::metrics() const {
  std::vector<Alternatives> all;
  for (const Step& step : steps_) {
    if (!step.names.empty()) all.push_back(step.names);
  }
  return all;
}

}  // namespace warpscope
