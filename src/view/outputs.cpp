#include "view/outputs.h"

#include <fmt/format.h>

#include "view/comparisons.h"  // words_of
#include "view/quantity.h"

namespace warpscope::view {
namespace {

std::string element_text(std::uint64_t bits, const std::optional<Tolerance>& tolerance) {
  if (tolerance) return fmt::format("{:.9g}", value_of_element(bits, tolerance->type));
  return fmt::format("{:#010x} ({:.9g} as a float)", bits, value_of_element(bits, ElementType::kF32));
}

std::string differences_of(const OutputCheck& check) {
  const OutputDifference first = check.first.value_or(OutputDifference{});
  return fmt::format("{} {}{} {}{}. The first is at {}: {} was captured, and now it is {}.",
                     say_count(static_cast<double>(check.differences)), check.tolerance ? "element" : "32-bit word",
                     check.differences == 1 ? "" : "s", check.differences == 1 ? "differs" : "differ",
                     check.tolerance ? " beyond the tolerance" : "", place_of(first),
                     element_text(first.captured_bits, check.tolerance),
                     element_text(first.found_bits, check.tolerance));
}

}  // namespace

std::string place_of(const OutputDifference& difference) {
  if (!difference.variable.empty())
    return fmt::format("the variable {} + {} bytes", difference.variable, difference.offset);
  if (difference.parameter) return fmt::format("parameter {} + {} bytes", *difference.parameter + 1, difference.offset);
  return fmt::format("{:#x}", difference.address);
}

std::string words_of(const OutputCheck& check) {
  switch (check.agreement) {
    case Agreement::kExact:
      return "Outputs match exactly.";
    case Agreement::kWithinTolerance:
      return fmt::format("Outputs match within the tolerance. The largest difference is {:.2g} of its element.",
                         check.largest_share);
    case Agreement::kVaries:
      return fmt::format(
          "{} from run to run, as when atomics add floats in another order. {} To judge them, give {}--tolerance, such "
          "as f32:1e-4.",
          check.is_of_swapped_kernel ? "Outputs cannot be compared exactly, since those of the captured kernel vary"
                                     : "Outputs vary",
          differences_of(check), check.tolerance ? "a larger " : "");
    case Agreement::kDiffers:
      break;
  }
  return "Outputs DIFFER: " + differences_of(check);
}

std::string time_change_of(const KernelDiff& kernel) {
  if (!kernel.change) return "Time: n/a";
  return fmt::format("Time: {} -> {} ({:+.1f}%, {})", say_time(kernel.before.time_ns), say_time(kernel.after.time_ns),
                     100 * *kernel.change, words_of(kernel.outcome));
}

std::string settings_of(const SweepRow& row) {
  std::string text;
  for (const auto& [name, value] : row.settings) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

std::vector<std::string> cells_of(const SweepRow& row) {
  if (!row.error.empty()) return {"n/a", "", "did not run", settings_of(row)};
  std::string outputs = row.is_right() ? "match" : "DIFFER";
  if (row.outputs.agreement == Agreement::kVaries) outputs = "cannot be judged";
  if (!row.time.change) return {"n/a", "", outputs, settings_of(row)};
  return {say_time(row.time.after_ns), fmt::format("{:+.1f}%, {}", 100 * *row.time.change, words_of(row.time.outcome)),
          outputs, settings_of(row)};
}

}  // namespace warpscope::view
