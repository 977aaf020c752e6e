#include "cli/capture_options.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>

namespace warpscope::cli {
namespace {

std::optional<Dim3> dimensions_of(const Arguments& arguments, const std::string& option) {
  const std::vector<std::string> texts = arguments.all(option);
  if (texts.empty()) return std::nullopt;
  std::array<std::uint32_t, 3> sizes = {1, 1, 1};
  for (std::size_t axis = 0; axis < texts.size(); ++axis) {
    const std::uint64_t size = parse_count(option, texts[axis]);
    if (axis == sizes.size() || size == 0 || size > INT32_MAX)
      throw UsageError(fmt::format("--{}: give one to three sizes of 1 or more, such as 32,8", option));
    sizes.at(axis) = static_cast<std::uint32_t>(size);
  }
  return Dim3{sizes[0], sizes[1], sizes[2]};
}

}  // namespace

std::optional<std::uint64_t> size_of(const Arguments& arguments, const std::string& option) {
  constexpr double kMostBytes = 1e15;
  if (!arguments.has(option)) return std::nullopt;
  const std::string text = boost::to_upper_copy(arguments.text(option));
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  std::string_view unit = std::string_view(text).substr(end - text.data());
  const std::size_t step = unit.empty() ? std::string_view::npos : std::string_view("KMG").find(unit.front());
  if (step != std::string_view::npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(step + 1));
    unit.remove_prefix(1);
  }
  if (error != std::errc{} || (!unit.empty() && unit != "B" && unit != "IB") || !(amount >= 0 && amount <= kMostBytes))
    throw UsageError(fmt::format("--{}: '{}' is not a size, such as 4096, 48K or 16G", option, arguments.text(option)));
  return static_cast<std::uint64_t>(amount);
}

api::Swap swap_of(const Arguments& arguments) {
  api::Swap swap{arguments.text("with"), arguments.text("kernel-name"), dimensions_of(arguments, "grid"),
                 dimensions_of(arguments, "block")};
  if (const std::optional<std::uint64_t> bytes = size_of(arguments, "shared"))
    swap.shared_bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(*bytes, INT32_MAX));
  swap.include_paths = arguments.all("include-path");
  swap.macros = arguments.all("define-macro");
  return swap;
}

std::vector<api::SweepAxis> sweep_of(const Arguments& arguments) {
  std::vector<api::SweepAxis> axes;
  for (const std::string& text : arguments.all("sweep")) axes.push_back(api::parse_sweep_axis(text));
  return axes;
}

std::optional<Tolerance> tolerance_of(const Arguments& arguments) {
  if (!arguments.has("tolerance")) return std::nullopt;
  const std::string text = arguments.text("tolerance");
  const std::size_t colon = text.find(':');
  const auto* type = std::ranges::find(kElementTypeNames, boost::to_lower_copy(text.substr(0, colon)));
  if (colon == std::string::npos || type == kElementTypeNames.end()) {
    throw UsageError(fmt::format("--tolerance: write '{}' as TYPE:SHARE, such as f32:1e-5. The types are {}", text,
                                 fmt::join(kElementTypeNames, ", ")));
  }
  return Tolerance{static_cast<ElementType>(type - kElementTypeNames.begin()),
                   parse_amount("tolerance", text.substr(colon + 1), "")};
}

}  // namespace warpscope::cli
