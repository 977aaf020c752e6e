#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "base/files.h"
#include "cli/console.h"
#include "model/profile.h"

namespace warpscope::cli {

using Variables = std::map<std::string, std::string>;

// A file name with %h, %p, %i, %q{VAR} and %% in it.
class NamePattern {
 public:
  // Throws UsageError, naming the option.
  NamePattern(const std::string& text, const std::string& option);

  // The variables that the launcher does not have, and that its children may.
  [[nodiscard]] const std::vector<std::string>& childrens_variables() const { return unset_; }
  [[nodiscard]] std::filesystem::path expand(const Variables& of_child = {}) const;
  // The files that it could come to name, whatever the children's variables are.
  [[nodiscard]] std::vector<std::filesystem::path> existing() const;

 private:
  struct Part {
    char macro = 0;  // 'i', 'q', or 0 for plain text.
    std::string text;
  };

  std::vector<Part> parts_;
  std::vector<std::string> unset_;
};

// Throws UsageError if the path is one of the command's own inputs, or a report that only -o may replace.
void check_not_an_input(const std::filesystem::path& path, const std::string& option, const Arguments& arguments);
// The file that `-i NAME` means.
std::filesystem::path report_to_read(const std::string& name);

// The files that -o, --html, --trace and --folded ask for.
class OutputFiles {
 public:
  // Throws UsageError if one exists or cannot be written.
  OutputFiles(const Arguments& arguments, Console& console);

  [[nodiscard]] bool wants(const std::string& option) const { return patterns_.contains(option); }
  // Whether any file is wanted that is made from the report.
  [[nodiscard]] bool wants_views() const { return patterns_.size() > patterns_.count("export"); }
  [[nodiscard]] std::vector<std::string> childrens_variables() const;
  // Returns nothing, having said why, if it fails. A second file for the same name gets a number.
  std::optional<std::filesystem::path> write_report(const Profile& profile, const Variables& variables);
  bool write_text(const std::string& option, const Variables& variables,
                  const std::function<void(std::ostream&)>& write);

 private:
  using Writer = std::function<std::filesystem::path(const std::filesystem::path&, IfTaken)>;

  std::optional<std::filesystem::path> write_as(const std::string& option, const Variables& variables,
                                                const Writer& write);

  Console& console_;
  bool force_;
  std::map<std::string, NamePattern> patterns_;
  std::set<std::filesystem::path> written_;
};

}  // namespace warpscope::cli
