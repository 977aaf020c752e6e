#include "fakes/library.h"

#include <array>

#include "fakes/control.h"

CUresult fake_library_launch(CUfunction kernel, CUdeviceptr to, CUdeviceptr from) {
  std::uint64_t amount = 0;
  std::array<void*, 3> arguments = {&to, &from, &amount};
  return cuLaunchKernel(kernel, 1, 1, 1, warpscope::fake::kWords, 1, 1, 0, nullptr, arguments.data(), nullptr);
}
