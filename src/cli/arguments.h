#pragma once

#include <map>
#include <optional>

#include "base/basics.h"
#include "cli/option_table.h"

namespace warpscope::cli {

// The command line, with the config file that it names. Each value has been checked against its option's kind.
class Arguments {
 public:
  // Throws UsageError.
  explicit Arguments(std::vector<std::string> words);

  [[nodiscard]] Verb verb() const { return verb_; }
  // The program with its arguments, or the reports.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(option_named(name).name); }
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name, const std::string& otherwise = "") const;
  [[nodiscard]] bool flag(const std::string& name, bool otherwise = false) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& name) const;
  [[nodiscard]] std::optional<Duration> seconds(const std::string& name) const;

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  // A message that starts with an option, with the config file's line before it if the option came from there.
  [[nodiscard]] std::string locate(const std::string& message) const;

 private:
  Arguments() = default;
  void parse(std::vector<std::string> words);
  void add(const OptionSpec& option, const std::string& value);
  void read_config(const std::string& path);

  Verb verb_ = kProfile;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
  std::map<std::string, std::string> origins_;
  std::vector<std::string> warnings_;
};

// These throw UsageError, naming the option.
std::uint64_t parse_count(const std::string& option, std::string_view text);
double parse_amount(const std::string& option, std::string_view text, std::string_view suffix);

}  // namespace warpscope::cli
