#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpscope {

using Bytes = std::vector<std::uint8_t>;
using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

// An address in the unified address space of the profiled program.
using Address = std::uint64_t;
// A driver object (context, module, function, stream), opaque outside src/cuda and src/collector.
using Handle = std::uint64_t;

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step; }
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return divide_up(value, step) * step; }

// A failure whose message is fit to show: it names the cause and, where there is one, the next step.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  // Whether it means that this process can have no counters, now or later.
  [[nodiscard]] virtual bool is_permanent() const { return false; }
};

// The command line, or a file that it names, is wrong. Ends the run with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace warpscope
