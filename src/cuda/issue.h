#pragma once

#include "cuda/driver.h"
#include "model/work.h"

// Submits recorded work to a stream of the current context.
namespace warpscope::cuda {

void issue(const KernelWork& kernel, CUfunction function, CUstream stream);
void issue(const FillWork& fill, CUstream stream);
void issue(const CopyWork& copy, CUstream stream);

}  // namespace warpscope::cuda
