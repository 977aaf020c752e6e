// Lets a Python program work on the fake driver through ctypes.
#include "fakes/script.h"

namespace warpscope::fake {
namespace {

// Python's threads come and go, so each call opens the context anew.
void with_script(const Program& program) {
  static Outcome outcome;
  [[maybe_unused]] static const CUresult kStarted = cuInit(0);
  Script script(outcome);
  program(script);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void launch_kernel() {
  with_script([](Script& script) {
    static const CUdeviceptr kBuffer = script.buffer(1);
    script.launch("mix", kBuffer, kBuffer);
  });
}

extern "C" [[gnu::visibility("default")]] void wait_for_gpu() {
  with_script([](Script& script) { script.expect(cuCtxSynchronize()); });
}

}  // namespace warpscope::fake
