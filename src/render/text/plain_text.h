#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

// The pieces that all text pages are made of.
namespace warpscope::render {

// The width of the terminal that a stream goes to. With 0, which is the default, lines may have any length.
void set_width(std::ostream& out, std::size_t columns);
std::size_t width_for(std::ostream& out);

// Of a kernel's name in a table whose other columns take this much room.
std::size_t name_width(std::ostream& out, std::size_t other_columns);

class TextTable {
 public:
  // `alignment` has an 'l' or 'r' for each column.
  TextTable(std::vector<std::string> heads, std::string alignment) : alignment_(std::move(alignment)) {
    add(std::move(heads));
  }

  void add(std::vector<std::string> cells);
  // On a narrow terminal, the widest columns of text wrap.
  void print(std::ostream& out, std::size_t indent) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
  bool is_all_plain_ = true;
};

// One line, which wraps only on a terminal.
void print_line(std::ostream& out, const std::string& text, std::size_t indent = 0);

// Text after a line break is a command, and stays on one line.
void print_wrapped(std::ostream& out, const std::string& text, std::size_t indent, std::string_view first_prefix = "");

}  // namespace warpscope::render
