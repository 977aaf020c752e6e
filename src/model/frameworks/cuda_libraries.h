#pragma once

#include <string_view>

// What the names of libraries' kernels say of their work. All take the mangled name, and none says whose kernel it is.
namespace warpscope {

// Whether it belongs to a communication library, and so waits for other GPUs.
[[nodiscard]] bool is_collective(std::string_view kernel);

// Convolutions count as matrix products.
[[nodiscard]] bool is_matrix_product(std::string_view kernel);
[[nodiscard]] bool is_layout_conversion(std::string_view kernel);
[[nodiscard]] bool is_softmax(std::string_view kernel);
// Whether it does little to each element that it reads, as element-wise kernels and reductions do.
[[nodiscard]] bool is_light_on_each_element(std::string_view kernel);
// Whether it is a 16-bit attention kernel that was written for Ampere.
[[nodiscard]] bool is_ampere_attention(std::string_view kernel);
// Whether its name shows that it cannot use the tensor instructions of later GPUs.
[[nodiscard]] bool is_written_for_ampere(std::string_view kernel);

// What the name of a matrix product says.
struct ProductName {
  explicit ProductName(std::string_view kernel);

  bool is_convolution;
  bool has_fp32_inputs;
  bool is_fp64_or_vector;  // So the tensor cores' FP32 path is not open to it.
  bool names_fma_pipe;
  bool names_tensor_cores;
  bool names_narrow_loads;  // It was chosen for rows that are no multiple of 16 bytes long.
};

// Whether a binary is one of NVIDIA's libraries of kernels, such as cuBLAS.
[[nodiscard]] bool is_nvidias_library(std::string_view path);

}  // namespace warpscope
