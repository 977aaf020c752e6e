#pragma once

#include <cstdint>

namespace warpscope {

// How much PyTorch says of its operators. Names make its host code about 4% slower, and shapes about 30%.
enum class OperatorDetail : std::uint8_t { kNone, kNames, kShapes };

// Has PyTorch mark its operators with NVTX ranges, as torch.autograd.profiler.emit_nvtx does. No variable turns that
// on, so the interpreter is asked to call us on its main thread when it next can. If the program starts a profiler of
// its own, ours is turned off first, and stays off. All are thread-safe, and do nothing in a program without PyTorch.

// Call it while CUDA starts, before any of the others.
void find_python_api();
void want_operators(OperatorDetail detail);
// Asks the interpreter again, if what is wanted could not be had so far. It is cheap otherwise.
void renew_operator_request();
[[nodiscard]] OperatorDetail operator_detail();
[[nodiscard]] bool program_has_own_profiler();

}  // namespace warpscope
