#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpscope {

using Bytes = std::vector<std::uint8_t>;
using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

// An address in the unified address space of the profiled program.
using Address = std::uint64_t;
// A driver object (context, module, function, stream), opaque outside src/nvidia.
using Handle = std::uint64_t;

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step; }
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return divide_up(value, step) * step; }

// A whole of 0 counts as 1.
constexpr double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole == 0 ? 1 : whole);
}

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace warpscope
