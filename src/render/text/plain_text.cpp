#include "render/text/plain_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

void TextTable::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

void TextTable::print(std::ostream& out, std::size_t indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], width_of(row[column]));
  }
  const auto print_row = [&](const std::vector<std::string>& row) {
    std::string line(indent, ' ');
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += (alignment_[column] == 'r' ? padding + row[column] : row[column] + padding) + " ";
    }
    out << std::string_view(line).substr(0, line.find_last_not_of(' ') + 1) << '\n';
  };
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    if (index == 0) print_row(rule);
    print_row(rows_[index]);
    if (index == 0 || index + 1 == rows_.size()) print_row(rule);
  }
}

void print_wrapped(std::ostream& out, const std::string& text, std::size_t indent, std::string_view first_prefix) {
  constexpr std::size_t kWidth = 118;
  const std::size_t end = text.find('\n');
  std::istringstream words(printable(text.substr(0, end)));
  std::string line = fmt::format("{:{}}", first_prefix, indent);
  for (std::string word; words >> word;) {
    if (line.size() > indent && line.size() + word.size() >= kWidth)
      out << std::exchange(line, std::string(indent, ' ')) << '\n';
    line += (line.size() > indent ? " " : "") + word;
  }
  out << line << '\n';
  if (end != std::string::npos) out << std::string(indent, ' ') << printable(text.substr(end + 1)) << '\n';
}

}  // namespace warpscope::render
