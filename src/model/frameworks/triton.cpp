// The adapters for Triton and Numba. Both compile only what the user wrote, so they claim frames and no kernels.
#include "model/frameworks/triton.h"

#include <algorithm>

#include "model/frameworks/framework.h"

namespace warpscope {

const Framework kTriton = {
    .packages = {"triton"},
    .autotuning_frames = {{"/triton/runtime/autotuner.py", "_bench"}},
    .compiling_frames = {{"/triton/compiler/compiler.py", "compile"}},
    .remedies = {.stop_recompiling =
                     "Triton compiles a kernel for each value of a tl.constexpr argument. Make the one that changes an "
                     "ordinary argument, or round it up to a power of two and mask the rest."}};

const Framework kNumba = {.packages = {"numba", "numba_cuda"}};

std::optional<std::size_t> depth_of_triton_launch(std::span<const Frame> frames) {
  const auto launch = std::ranges::find_if(frames, [](const Frame& frame) {
    return frame.file.ends_with("/triton/runtime/jit.py") &&
           (frame.function == "run" || frame.function.ends_with(".run"));
  });
  return launch != frames.end() ? std::optional<std::size_t>(launch - frames.begin()) : std::nullopt;
}

}  // namespace warpscope
