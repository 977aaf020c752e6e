#pragma once

// Whether the program has built one of PyTorch's optimizers, which shows in no call to CUDA. Both functions are
// thread-safe, and do nothing outside Python.
namespace warpscope {

// The interpreter's main thread looks for one when it next runs Python code, so nothing here waits for the GIL.
void look_for_optimizer();

// By the looks that have been made so far.
bool has_optimizer();

}  // namespace warpscope
