#include "render/text/plain_text.h"

#include <numeric>
#include <utility>

#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
constexpr std::size_t kNarrowestText = 12;

int width_slot() {
  static const int kSlot = std::ios_base::xalloc();
  return kSlot;
}

// Breaks at spaces, and within a word only if it is longer than a line.
std::vector<std::string> wrapped(std::string text, std::size_t width) {
  std::vector<std::string> lines;
  while (width_of(text) > width) {
    std::size_t end = text.rfind(' ', width);
    if (end == std::string::npos || end < width / 2) end = shortened(text + "...", width + 3).size() - 3;
    lines.push_back(text.substr(0, end));
    text.erase(0, text.find_first_not_of(' ', end));
  }
  lines.push_back(std::move(text));
  return lines;
}

// The cells of each line that a row takes.
std::vector<std::vector<std::string>> wrapped_row(const std::vector<std::string>& row,
                                                  const std::vector<std::size_t>& widths) {
  std::vector<std::vector<std::string>> lines(1, std::vector<std::string>(row.size()));
  for (std::size_t column = 0; column < row.size(); ++column) {
    std::vector<std::string> parts = wrapped(row[column], widths[column]);
    lines.resize(std::max(lines.size(), parts.size()), std::vector<std::string>(row.size()));
    for (std::size_t level = 0; level < parts.size(); ++level) lines[level][column] = std::move(parts[level]);
  }
  return lines;
}
}  // namespace

void set_width(std::ostream& out, std::size_t columns) { out.iword(width_slot()) = static_cast<long>(columns); }

std::size_t width_for(std::ostream& out) { return static_cast<std::size_t>(out.iword(width_slot())); }

std::size_t name_width(std::ostream& out, std::size_t other_columns) {
  constexpr std::size_t kNarrowest = 48;
  constexpr std::size_t kWidest = 80;
  const std::size_t width = width_for(out);
  return width == 0 ? kWidest : std::clamp(width - std::min(width, other_columns), kNarrowest, kWidest);
}

void TextTable::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    if (is_plain(cell)) continue;
    cell = printable(cell);
    is_all_plain_ = false;
  }
  rows_.push_back(std::move(cells));
}

void TextTable::print(std::ostream& out, std::size_t indent) const {
  const auto columns_of = [&](const std::string& cell) { return is_all_plain_ ? cell.size() : width_of(cell); };
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], columns_of(row[column]));
  }
  std::size_t length = std::accumulate(widths.begin(), widths.end(), indent + widths.size() - 1);
  const bool is_narrowed = width_for(out) > 0 && length > width_for(out);
  for (; is_narrowed && length > width_for(out); --length) {
    std::size_t* widest = nullptr;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (alignment_[column] == 'l' && (widest == nullptr || widths[column] > *widest)) widest = &widths[column];
    }
    if (widest == nullptr || *widest <= kNarrowestText) break;
    --*widest;
  }

  // A report can have millions of rows, so a row that fits is appended with no copies of its cells.
  std::string text;
  text.reserve((rows_.size() + 3) * (length + 1));
  const auto add_line = [&](const std::vector<std::string>& cells) {
    text.append(indent, ' ');
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::size_t padding = widths[column] - columns_of(cells[column]);
      const bool is_right = alignment_[column] == 'r';
      text.append(is_right ? padding : 0, ' ').append(cells[column]).append(is_right ? 1 : padding + 1, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  };
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    if (index == 0) add_line(rule);
    if (is_narrowed) {
      for (const std::vector<std::string>& line : wrapped_row(rows_[index], widths)) add_line(line);
    } else {
      add_line(rows_[index]);
    }
    if (index == 0 || index + 1 == rows_.size()) add_line(rule);
  }
  out << text;
}

void print_line(std::ostream& out, const std::string& text, std::size_t indent) {
  constexpr std::size_t kHangingIndent = 4;
  const std::size_t width = width_for(out);
  const std::size_t room =
      width > indent + kHangingIndent + kNarrowestText ? width - indent - kHangingIndent : SIZE_MAX;
  const std::string clean = printable(text);
  if (indent + width_of(clean) <= width) {
    out << std::string(indent, ' ') << clean << '\n';
    return;
  }
  for (std::size_t margin = indent; const std::string& line : wrapped(clean, room)) {
    out << std::string(std::exchange(margin, indent + kHangingIndent), ' ') << line << '\n';
  }
}

void print_wrapped(std::ostream& out, const std::string& text, std::size_t indent, std::string_view first_prefix) {
  constexpr std::size_t kWidest = 118;
  const std::size_t width =
      width_for(out) == 0 ? kWidest : std::clamp(width_for(out), indent + kNarrowestText, kWidest);
  const std::size_t end = text.find('\n');
  for (const std::string& line : wrapped(printable(text.substr(0, end)), width - indent)) {
    std::string margin(std::exchange(first_prefix, ""));
    margin.resize(indent, ' ');
    out << margin << line << '\n';
  }
  if (end != std::string::npos) out << std::string(indent, ' ') << printable(text.substr(end + 1)) << '\n';
}

}  // namespace warpscope::render
