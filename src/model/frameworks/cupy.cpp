// The adapter for CuPy.
#include "model/frameworks/framework.h"

namespace warpscope {

const Framework kCuPy = {
    .packages = {"cupy", "cupyx"},
    .compiling_frames = {{"/cupy/cuda/compiler.py", ""}},
    .author = Author::kFramework,
    .binaries = {"/cupy/cuda/cub.", "/cupy/cuda/thrust.", "/cupy/random/"},
    // It launches the user's RawKernels from the same binary as its own.
    .generated_names = {"cupy_", "cupyx_"},
    .launching_binaries = {"/cupy_backends/"},
    .pooling_binaries = {"/cupy_backends/"},
    .remedies = {.fuse = "Do their work in one kernel. If all of it is element-wise, put it in a function with "
                         "@cupy.fuse(). Otherwise write a cupy.RawKernel.",
                 .pin_upload = "Make the source once with cupyx.empty_pinned, and copy it with .set(). Synchronize the "
                               "stream before you write to the source again.",
                 .pin_download = "Make the destination once with cupyx.empty_pinned, and fill it with .get(out=...), "
                                 "which waits for the data. Each copy overwrites the last.",
                 .allow_tf32_in_products = "set CUPY_TF32=1 in the environment.",
                 .stop_recompiling = "Make each kernel once, before the loop, and pass the values that change as "
                                     "arguments and not in its source."}};

}  // namespace warpscope
