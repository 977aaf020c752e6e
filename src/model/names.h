#pragma once

#include <string_view>

#include "model/plan.h"

namespace warpscope {

struct KernelNames {
  std::string mangled;
  std::string demangled;  // With namespaces and parameters.
  std::string templated;  // "transposeTiled<0>"
  std::string function;   // "transposeTiled"

  KernelNames() = default;
  explicit KernelNames(std::string symbol);

  [[nodiscard]] const std::string& in(NameBase base) const;
};

// Whether the name is that of a communication library's kernel, which waits for other GPUs.
bool is_collective(std::string_view kernel);

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts);

// Whether it multiplies matrices, by the names that cuBLAS, cuDNN, CUTLASS and Inductor give their kernels.
bool is_matrix_product(std::string_view kernel);

// Whether the program's author can edit the kernel, which was launched from there.
bool is_users_own(std::string_view kernel, const CallSite& site);

// For each of a kernel's parameters, whether it may be a pointer. All may, unless the symbol gives their types.
std::vector<bool> possible_pointers(const std::string& symbol, std::size_t parameters);

}  // namespace warpscope
