#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

// The pieces that all text pages are made of.
namespace warpscope::render {

// Of a kernel's name in a table.
constexpr std::size_t kNameWidth = 56;

class TextTable {
 public:
  // `alignment` has an 'l' or 'r' for each column.
  TextTable(std::vector<std::string> heads, std::string alignment) : alignment_(std::move(alignment)) {
    add(std::move(heads));
  }

  void add(std::vector<std::string> cells);
  void print(std::ostream& out, std::size_t indent) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

// Text after a line break is a command, and stays on one line.
void print_wrapped(std::ostream& out, const std::string& text, std::size_t indent, std::string_view first_prefix = "");

}  // namespace warpscope::render
