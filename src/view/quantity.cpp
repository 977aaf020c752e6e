#include "view/quantity.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpscope::view {
namespace {

std::size_t steps_of_1000(double value, std::size_t most) {
  std::size_t steps = 0;
  for (double rest = std::abs(value); rest >= 1000 && steps < most; rest /= 1000) ++steps;
  return steps;
}

std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size >= 99.95 || size == 0) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, size >= 9.995 ? 1 : 2);
}

constexpr std::array<std::string_view, 6> kPrefixes = {"", "K", "M", "G", "T", "P"};

}  // namespace

Scale scale_for(double value, const std::string& unit) {
  constexpr std::array<const char*, 4> kTimes = {"ns", "us", "ms", "s"};
  const bool prefixed = unit.starts_with("byte") || unit == "hz" || unit.starts_with("FLOP/s") || unit == "FLOP";
  if (unit != "ns" && !prefixed) return {unit, 1};
  const std::size_t steps = steps_of_1000(value, (prefixed ? kPrefixes.size() : kTimes.size()) - 1);
  return {prefixed ? std::string(kPrefixes.at(steps)) + unit : kTimes.at(steps),
          std::pow(1000.0, static_cast<double>(steps))};
}

std::string format_number(double value, const std::string& unit) {
  if (value == std::floor(value) && (unit != "%" || value == 0 || value == 100))
    return fmt::format("{:.0f}", value + 0.0);
  const int decimals = std::abs(value) >= 0.1 || unit.empty() || unit == "%"
                           ? 2
                           : 2 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::min(decimals, 12));
}

std::string say_time(double nanoseconds) {
  const Scale scale = scale_for(nanoseconds, "ns");
  return three_digits(nanoseconds / scale.divisor) + " " + scale.unit;
}

std::string say_amount(double value, std::string_view unit) {
  const std::size_t steps = steps_of_1000(value, kPrefixes.size() - 1);
  const std::string number = steps == 0 && value == std::floor(value)
                                 ? fmt::format("{:.0f}", value)
                                 : three_digits(value / std::pow(1000.0, static_cast<double>(steps)));
  return fmt::format("{} {}{}", number, kPrefixes.at(steps), unit);
}

std::string say_percent(double fraction) {
  const double tenths = std::round(1000 * fraction);
  // 12.5% is exact for occupancy, and small shares need their decimal.
  const bool decimal = std::fmod(tenths, 10) != 0 && (std::abs(tenths) < 100 || std::fmod(1000 * fraction, 125) == 0);
  return fmt::format("{:.{}f}%", 100 * fraction, decimal ? 1 : 0);
}

std::string say_count(double count) {
  const std::string digits = fmt::format("{:.0f}", std::abs(count));
  std::string text = count < 0 ? "-" : "";
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if (at > 0 && (digits.size() - at) % 3 == 0) text += ',';
    text += digits[at];
  }
  return text;
}

std::string say_how_often(std::size_t times) {
  return times == 1 ? "once" : say_count(static_cast<double>(times)) + " times";
}

}  // namespace warpscope::view
