#pragma once

#include "engine/core/work.h"
#include "nvidia/driver/driver.h"

// Submits recorded work to a stream of the current context.
namespace warpscope::nvidia {

void issue(const KernelWork& kernel, CUfunction function, CUstream stream);
void issue(const FillWork& fill, CUstream stream);
void issue(const CopyWork& copy, CUstream stream);

}  // namespace warpscope::nvidia
