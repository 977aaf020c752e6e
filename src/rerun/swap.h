#pragma once

#include "engine/copies/saved_launch.h"
#include "engine/copies/store.h"

namespace warpscope::rerun {

constexpr Duration kLongestCompilation = std::chrono::minutes(10);

// Another kernel to run in place of a capture's.
struct Swap {
  std::filesystem::path file;  // A .cu, .py, .ptx or .cubin. Empty for the captured kernel in another shape.
  std::string kernel;          // Empty for the one with the captured kernel's name, or the file's only one.
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::uint32_t> shared_bytes;
  std::vector<std::string> include_paths;  // These four are for a .cu or .py file.
  std::vector<std::string> macros;
  std::optional<std::uint32_t> most_registers;
  bool uses_fast_math = false;

  [[nodiscard]] bool is_triton() const { return file.extension() == ".py"; }
  [[nodiscard]] bool has_compiler_options() const {
    return !include_paths.empty() || !macros.empty() || most_registers || uses_fast_math;
  }
  [[nodiscard]] bool changes_anything() const { return !file.empty() || grid || block || shared_bytes; }
};

// The options that a cubin was assembled with and that shape its code, such as "-maxrregcount=64". Only cubins from
// CUDA 13 on record them. A capture comes from strangers, so only known options with plain values are taken.
std::vector<std::string> options_recorded_in(const Bytes& image);

// Compiles the file for the GPU, unless it is a cubin. `recorded` are the captured kernel's options, which the swap's
// own override. The compiler's messages go to standard error. Throws Error.
Bytes cubin_of(const Swap& swap, const std::vector<std::string>& recorded, const DeviceInfo& gpu,
               const std::filesystem::path& scratch);

// The launch with the swap's kernel and shape. `cubin` lies in the store, if the swap has a file. Throws Error.
SavedLaunch with_swap(SavedLaunch launch, const Swap& swap, const Store& store, std::optional<Stored> cubin);

}  // namespace warpscope::rerun
