#pragma once

#include <cuda.h>

// Launches a fake kernel from a binary that has the name of cuBLAS.
extern "C" [[gnu::visibility("default")]] CUresult fake_library_launch(CUfunction kernel, CUdeviceptr to,
                                                                       CUdeviceptr from);
