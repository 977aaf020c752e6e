#include "render/text/plain_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <sstream>
#include <utility>

#include "analysis/quantity.h"

namespace warpscope::render {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

std::size_t width_of(const std::string& text) { return text.size() - std::ranges::count_if(text, is_continuation); }

}  // namespace

std::string printable(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  while (!text.empty()) {
    const char* end = text.data();
    const boost::locale::utf::code_point point =
        boost::locale::utf::utf_traits<char>::decode(end, text.data() + text.size());
    const bool broken = point > 0x10FFFF;
    const bool reorders = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    const std::string_view bytes = text.substr(0, broken ? 1 : end - text.data());
    if (broken || reorders || point < 0x20 || (point >= 0x7F && point < 0xA0)) {
      for (const char byte : bytes) clean += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      clean += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return clean;
}

std::string shortened(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  std::size_t end = most - 3;
  while (end > 0 && is_continuation(text[end])) --end;
  return text.substr(0, end) + "...";
}

Shown show(std::optional<double> value, const std::string& unit, const Style& style, std::optional<double> largest) {
  const Scale scale = style.base_units ? Scale{unit} : scale_for(largest.value_or(value.value_or(0)), unit);
  if (!value) return {scale.unit, "n/a"};
  const double scaled = *value / scale.divisor;
  return {scale.unit,
          scale.divisor > 1 && std::abs(scaled) >= 0.1 ? fmt::format("{:.2f}", scaled) : format_number(scaled, unit)};
}

Shown show(const Row& row, const Style& style, std::optional<double> largest) {
  return row.text.empty() ? show(row.value, row.unit, style, largest) : Shown{"", row.text};
}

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

std::vector<std::string> nvtx_names(const NvtxStack& stack) {
  std::vector<std::string> names;
  names.reserve(stack.size());
  for (const NvtxRange& range : stack)
    names.push_back(range.domain.empty() ? range.name : range.domain + "@" + range.name);
  return names;
}

std::string process_name(const ProcessInfo& process) {
  return process.executable.substr(process.executable.rfind('/') + 1);
}

std::string compute_capability(const DeviceInfo& device) {
  return fmt::format("{}.{}", device.attribute("compute_capability_major"),
                     device.attribute("compute_capability_minor"));
}

}  // namespace warpscope::render
