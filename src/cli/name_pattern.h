#pragma once

#include <filesystem>

#include "model/plan.h"

namespace warpscope::cli {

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

}  // namespace warpscope::cli
