#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

// Numbers with units, the same in every locale.
namespace warpscope::view {

struct Scale {
  std::string unit;
  double divisor = 1;
};

// The step of 1000 that suits a value: "us" for 3850 ns, "Gbyte/s" for 4e9 byte/s. Counts are not scaled.
Scale scale_for(double value, const std::string& unit);

// A whole count has no decimals. Anything else has two, or three significant digits if it is tiny.
std::string format_number(double value, const std::string& unit);

// For sentences: "3.85 us", "4.12 TB/s", "51.2 TFLOP/s", "86%", "1,106".
std::string say_time(double nanoseconds);
inline std::string say_time(std::uint64_t nanoseconds) { return say_time(static_cast<double>(nanoseconds)); }
// "+3.85 us"
inline std::string say_difference(double nanoseconds) {
  return (nanoseconds < 0 ? "-" : "+") + say_time(std::abs(nanoseconds));
}
std::string say_amount(double value, std::string_view unit);
std::string say_percent(double fraction);
// "once", "3 times"
std::string say_how_often(std::size_t times);
std::string say_count(double count);

}  // namespace warpscope::view
