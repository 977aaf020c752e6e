#include "view/values.h"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>

#include "view/quantity.h"

namespace warpscope::view {

namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

std::size_t width_of(const std::string& text) { return text.size() - std::ranges::count_if(text, is_continuation); }

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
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

std::string label_of(const ProcessInfo& process) {
  return fmt::format("{} {} ({})", process.rank ? "rank" : "process", process.rank.value_or(process.pid), process.host);
}

std::string place_of(const std::optional<SourceLine>& line) {
  return line ? fmt::format("{}:{}", file_name_of(*line), line->line) : "";
}

}  // namespace warpscope::view
