#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Where CUDA's own files may lie.
namespace warpscope {

// These folders within each of Python's package folders. The Python package names those in WARPSCOPE_PYTHON_PATH, so
// that what NVIDIA's, PyTorch's and Triton's wheels bring is found.
std::vector<std::filesystem::path> in_python_packages(std::initializer_list<const char*> folders);

// Looks on PATH, in the toolkit, and in those wheels.
std::optional<std::filesystem::path> find_cuda_tool(const std::string& name);

}  // namespace warpscope
