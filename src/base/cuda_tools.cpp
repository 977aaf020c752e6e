#include "base/cuda_tools.h"

#include <sstream>

#include "base/files.h"
#include "base/process.h"

namespace warpscope {

std::vector<std::filesystem::path> in_python_packages(std::initializer_list<const char*> folders) {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : folders) {
    std::istringstream roots(environment("WARPSCOPE_PYTHON_PATH"));
    for (std::string root; std::getline(roots, root, ':');) paths.push_back(std::filesystem::path(root) / folder);
  }
  return paths;
}

std::optional<std::filesystem::path> find_cuda_tool(const std::string& name) {
  std::vector<std::filesystem::path> folders =
      in_python_packages({"nvidia/cu13/bin", "nvidia/cuda_nvcc/bin", "triton/backends/nvidia/bin"});
  folders.insert(folders.begin(), {"", environment("CUDA_HOME") + "/bin", "/usr/local/cuda/bin"});
  for (const std::filesystem::path& folder : folders) {
    if (auto path = find_program(folder / name)) return path;
  }
  return std::nullopt;
}

}  // namespace warpscope
