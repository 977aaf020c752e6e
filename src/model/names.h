#pragma once

#include <string_view>
#include <vector>

#include "model/plan.h"

namespace warpscope {

struct KernelNames {
  std::string mangled;
  std::string demangled;  // With namespaces and parameters.
  std::string templated;  // "transposeTiled<0>"
  std::string function;   // "transposeTiled"
  std::string qualified;  // The function with its namespaces.
  std::string binary;     // The executable or library that launched it. Empty if that is not known.

  KernelNames() = default;
  explicit KernelNames(std::string symbol);

  [[nodiscard]] const std::string& in(NameBase base) const;
};

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts);

// For each of a kernel's parameters, whether it may be a pointer. All may, unless the symbol gives their types.
std::vector<bool> possible_pointers(const std::string& symbol, std::size_t parameters);

}  // namespace warpscope
