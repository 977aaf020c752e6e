#include "model/frameworks/framework.h"

#include <algorithm>

#include "model/frameworks/cuda_libraries.h"

namespace warpscope {
namespace {
constexpr const Framework* kFrameworks[] = {&kInductor, &kPyTorch, &kTriton,       &kJax,
                                            &kCuPy,     &kNumba,   &kTransformers, &kCudaLibraries};

template <class Holds>
const Framework* first_framework(Holds holds) {
  const auto* const found = std::ranges::find_if(kFrameworks, [&](const Framework* each) { return holds(*each); });
  return found != std::end(kFrameworks) ? *found : nullptr;
}

bool is_in_package_of(const Framework& framework, const Frame& frame) {
  constexpr std::string_view kPackages = "-packages/";
  const std::size_t at = frame.file.rfind(kPackages);
  if (at == std::string::npos) return has_any(frame.file, framework.source_folders);
  const std::string_view rest = std::string_view(frame.file).substr(at + kPackages.size());
  return std::ranges::count(framework.packages, rest.substr(0, rest.find('/'))) > 0;
}

bool is_called_through(const Framework& framework, const CallSite& site) {
  return std::ranges::any_of(site.frames, [&](const Frame& frame) { return is_in_package_of(framework, frame); });
}

bool is_in_operator_of(const Framework& framework, const CallSite& site) {
  return !framework.operator_prefix.empty() && site.operator_name().starts_with(framework.operator_prefix);
}

bool has_launched_own_kernel(const Framework& framework, const KernelNames& kernel, const CallSite& site) {
  if (has_any(kernel.binary, framework.binaries)) return true;
  return starts_with_any(kernel.qualified, framework.generated_names) &&
         (has_any(kernel.binary, framework.launching_binaries) || has_frame(site.frames, framework.launching_frames));
}

// The binary is unknown in a report of format 1 or 2, and in a capture file. Weaker evidence must do there.
bool is_likely_kernel_of(const Framework& framework, const KernelNames& kernel, const CallSite& site) {
  if (framework.generated_names.size() > 0) return starts_with_any(kernel.qualified, framework.generated_names);
  return is_in_operator_of(framework, site) || has_frame(site.frames, framework.launching_frames);
}
}  // namespace

bool matches(const Frame& frame, const FramePattern& pattern) {
  return frame.function.ends_with(pattern.function) && frame.file.find(pattern.file) != std::string::npos;
}

bool has_frame(std::span<const Frame> frames, Framework::Frames patterns) {
  return std::ranges::find_first_of(frames, patterns, matches) != frames.end();
}

bool is_frameworks_frame(const Frame& frame) {
  return first_framework([&](const Framework& each) {
           return is_in_package_of(each, frame) || has_frame({&frame, 1}, each.generated_frames) ||
                  (each.is_generated_file != nullptr && each.is_generated_file(frame.file));
         }) != nullptr;
}

bool is_setting_up(std::span<const Frame> frames) {
  return first_framework([&](const Framework& each) { return has_frame(frames, each.set_up_frames); }) != nullptr;
}

bool is_autotuning(std::span<const Frame> frames) {
  return first_framework([&](const Framework& each) { return has_frame(frames, each.autotuning_frames); }) != nullptr;
}

bool keeps_a_pool(std::string_view binary) {
  return first_framework([&](const Framework& each) { return has_any(binary, each.pooling_binaries); }) != nullptr;
}

const Framework* framework_compiling(std::span<const Frame> frames) {
  return first_framework([&](const Framework& each) { return has_frame(frames, each.compiling_frames); });
}

HostActivity activity_in(std::span<const Frame> frames, HostActivity seen) {
  const auto is_within = [&](Framework::Frames Framework::*patterns) {
    return first_framework([&](const Framework& each) { return has_frame(frames, each.*patterns); }) != nullptr;
  };
  if (seen == HostActivity::kGarbageCollection) return seen;
  if (is_within(&Framework::compiling_frames)) return HostActivity::kCompiling;
  if (is_within(&Framework::loading_frames)) return HostActivity::kDataLoader;
  return is_within(&Framework::saving_frames) ? HostActivity::kCheckpoint : seen;
}

bool is_built_by_library(const KernelNames& kernel, const CallSite& site) {
  return first_framework([&](const Framework& each) { return has_launched_own_kernel(each, kernel, site); }) != nullptr;
}

Author author_of(const KernelNames& kernel, const CallSite& site, bool has_python_lines) {
  const Framework* owner =
      first_framework([&](const Framework& each) { return starts_with_any(kernel.qualified, each.reserved_names); });
  const bool is_named = owner != nullptr;
  if (owner == nullptr) {
    owner = first_framework([&](const Framework& each) {
      return kernel.binary.empty() ? is_likely_kernel_of(each, kernel, site)
                                   : has_launched_own_kernel(each, kernel, site);
    });
  }
  if (owner != nullptr) {
    // A framework with a namespace of its own also ships kernels from outside it, which are other libraries'.
    const bool is_bundled = !is_named && owner->reserved_names.size() > 0;
    return is_bundled || is_matrix_product(kernel.mangled) ? Author::kLibrary : owner->author;
  }
  if (is_collective(kernel.mangled)) return Author::kLibrary;
  // Numba's kernels have Python lines too, but their names are mangled.
  const bool is_triton = !site.configuration.empty() || is_called_through(kTriton, site) ||
                         (has_python_lines && !kernel.mangled.starts_with("_Z"));
  return is_triton ? Author::kTriton : Author::kCuda;
}

bool is_users_own(const KernelNames& kernel, const CallSite& site) {
  return author_of(kernel, site) <= Author::kTriton;
}

const Framework* framework_calling(const KernelNames& kernel, const CallSite& site) {
  const Framework* found = first_framework([&](const Framework& each) {
    return each.author == Author::kFramework &&
           (is_in_operator_of(each, site) || is_called_through(each, site) || has_any(kernel.binary, each.binaries) ||
            has_any(kernel.binary, each.launching_binaries) || starts_with_any(kernel.qualified, each.generated_names));
  });
  return found == &kInductor ? &kPyTorch : found;
}

std::string_view remedy_in(const Framework* framework, std::string_view Remedies::*remedy) {
  return framework != nullptr && !(framework->remedies.*remedy).empty() ? framework->remedies.*remedy
                                                                        : kCudaLibraries.remedies.*remedy;
}

}  // namespace warpscope
