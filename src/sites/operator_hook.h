#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Switches PyTorch's operators and labels on and off, for all threads at once. Every function is thread-safe, and does
// nothing in a program without PyTorch. A forked child has both off.
namespace warpscope {

// Each level slows the program's host more than the one before.
enum class OperatorDetail : std::uint8_t {
  kNone,
  kNames,
  kShapes,
  kDataFlow  // Also which operator made each input.
};

// Hears of `record_function` labels. A label may close on another thread than it opened on.
struct LabelListener {
  std::uint64_t (*opened)(std::string_view name) noexcept;
  void (*closed)(std::uint64_t token) noexcept;
};

// Call it now and then, since PyTorch may be loaded at any time. It takes the loader's lock until PyTorch is found, so
// the gate's must not be held.
void look_for_pytorch();

void want_operators(OperatorDetail detail);
// Null switches labels off. The listener must live for good.
void want_labels(const LabelListener* listener);

// Why the PyTorch in this process cannot give operators. Empty if it can, or if there is none.
std::string why_no_operators();

}  // namespace warpscope
