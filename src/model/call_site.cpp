#include "model/call_site.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "model/frameworks/framework.h"
#include "model/names.h"

namespace warpscope {
namespace {
bool is_in_python_itself(const Frame& frame) {
  const std::string& path = frame.file;
  if (path.starts_with('<')) return path != "<string>" && path != "<stdin>" && !path.starts_with("<ipython");
  return !is_installed(frame) && has_any(path, {"/lib/python3.", "/lib64/python3."});
}

// nvcc links CUDA's runtime into the program, with no lines. Its functions are named as cudaMalloc is.
bool is_runtime_function(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda";
  const bool is_of_api = name.starts_with(kPrefix) && name.size() > kPrefix.size() && name[kPrefix.size()] >= 'A' &&
                         name[kPrefix.size()] <= 'Z';
  return is_of_api || starts_with_any(name, {"__cuda", "libcudart_static", "_start"});
}

bool is_framework(const Frame& frame) {
  if (frame.address != 0 || frame.file.ends_with(".stub.c") || is_library_header(frame.file)) return true;
  if (frame.line == 0) return is_runtime_function(frame.function);
  return is_in_python_itself(frame) || is_frameworks_frame(frame);
}
}  // namespace

CallSite::HostWorkKey CallSite::host_work_key() const {
  return {std::max(activity, HostActivity::kOwnWork), activity == HostActivity::kGarbageCollection ? "" : users_line()};
}

bool CallSite::has_python_frames() const {
  return std::ranges::any_of(frames, [](const Frame& frame) { return frame.file.ends_with(".py"); });
}

bool is_users_frame(const Frame& frame) { return !is_framework(frame); }

bool is_installed(const Frame& frame) { return has_any(frame.file, {"/site-packages/", "/dist-packages/"}); }

bool is_library_header(const std::string& path) {
  const auto has = [&](std::string_view part) { return has_any(path, {part}); };
  const std::string name = path.substr(path.rfind('/') + 1);
  // NVRTC's built-in headers have no folder.
  const bool cuda_name = name.starts_with("__nv_") || name.ends_with("_intrinsics.hpp") ||
                         name.ends_with("atomic_functions.hpp") || name.starts_with("cuda_fp") ||
                         name.starts_with("cuda_bf16");
  return cuda_name || path.starts_with("/usr/include/") || has("/triton/language/") || has("/include/crt/") ||
         has("/include/cccl/") || has("/include/cooperative_groups") || has("/include/cub/") ||
         has("/include/thrust/") ||
         (has("/include/") && (has("/targets/") || has("/usr/local/cuda") || has("-packages/")));
}

std::string describe(const Frame& frame) {
  return frame.line == 0 ? frame.function
                         : fmt::format("{}:{} {}", std::filesystem::path(frame.file).filename().string(), frame.line,
                                       frame.function);
}

std::vector<const Frame*> CallSite::users_frames() const {
  std::vector<const Frame*> own;
  for (const Frame& frame : frames) {
    if (!is_framework(frame)) own.push_back(&frame);
  }
  return own;
}

std::string CallSite::users_line() const {
  const Frame* frame = users_frame();
  return frame != nullptr ? describe(*frame) : "";
}

const Frame* CallSite::users_frame() const {
  const auto own = std::ranges::find_if_not(frames, is_framework);
  return own != frames.end() ? &*own : nullptr;
}

std::string describe(const Configuration& configuration) {
  std::string text;
  for (const auto& [name, value] : configuration) text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
  return text;
}

}  // namespace warpscope
