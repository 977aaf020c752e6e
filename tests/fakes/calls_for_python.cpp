// Lets a Python program work on the fake driver through ctypes.
#include <chrono>

#include "fakes/script.h"

namespace warpscope::fake {
namespace {

Outcome outcome;

CUdeviceptr buffer_of(Script& script) {
  static const CUdeviceptr kBuffer = script.buffer(1);
  return kBuffer;
}

// Python's threads come and go, so each call opens the context anew.
void with_script(const Program& program) {
  [[maybe_unused]] static const CUresult kStarted = cuInit(0);
  Script script(outcome);
  program(script);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void launch_kernel() {
  with_script([](Script& script) { script.launch("mix", buffer_of(script), buffer_of(script)); });
}

// The result of the launches so far, which a replay that was not undone would change.
extern "C" [[gnu::visibility("default")]] std::uint64_t first_word() {
  with_script([](Script& script) { script.read("buffer", buffer_of(script)); });
  return outcome.buffers.at("buffer").front();
}

extern "C" [[gnu::visibility("default")]] void launch_busy_kernel(std::uint64_t milliseconds) {
  with_script(
      [&](Script& script) { script.launch("busy", buffer_of(script), buffer_of(script), nullptr, milliseconds); });
}

extern "C" [[gnu::visibility("default")]] void launch_kernel_whose_replay_never_ends() {
  with_script([](Script& script) { script.launch("stuck_in_replay", buffer_of(script), buffer_of(script)); });
}

// The fake driver fills what it allocates, so nearly all of this time is spent within it.
extern "C" [[gnu::visibility("default")]] void allocate_and_free_for(int milliseconds) {
  constexpr std::size_t kBytes = std::size_t{16} << 20U;
  with_script([&](Script& script) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
    for (CUdeviceptr block = 0; std::chrono::steady_clock::now() < end; script.expect(cuMemFree(block)))
      script.expect(cuMemAlloc(&block, kBytes));
  });
}

extern "C" [[gnu::visibility("default")]] void wait_for_gpu() {
  with_script([](Script& script) { script.expect(cuCtxSynchronize()); });
}

}  // namespace warpscope::fake
