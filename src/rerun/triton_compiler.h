#pragma once

#include "rerun/swap.h"

// Triton kernels in place of a captured one.
namespace warpscope::rerun {

// Compiles the swap's .py file for the launch's own arguments, with the swap's macros in place of its constants. Sets
// the swap's block and shared memory to what Triton chose. Throws Error.
Bytes compile_triton(Swap& swap, const SavedLaunch& launch, const DeviceInfo& gpu,
                     const std::filesystem::path& scratch);

// The whole-number constants that the launch was compiled with.
Configuration triton_constants_of(const SavedLaunch& launch);

// The grids that could cover the same work once the macros have changed some constants, the smallest first. Only the
// program knows how its grid depends on them, so the outputs must show which is right.
std::vector<Dim3> grids_for(const Dim3& captured, const Configuration& constants, std::span<const std::string> macros);

}  // namespace warpscope::rerun
