// A solver that asks for its residual after every sweep. Its twin asks once in fifty.
//   solver_loop [fixed]
#include <chrono>
#include <cstdio>
#include <utility>

namespace {

constexpr int kCells = 1 << 22;
constexpr int kThreads = 256;
constexpr int kSweeps = 20000;

__global__ void sweep(const float* from, float* to, float* residual) {
  const int cell = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  const float left = cell > 0 ? from[cell - 1] : 1;
  const float right = cell + 1 < kCells ? from[cell + 1] : 0;
  to[cell] = (left + right) / 2;
  if (cell == 1) *residual = to[cell] - from[cell];
}

}  // namespace

int main(int count, char** /*words*/) {
  const int sweeps_between_checks = count > 1 ? 50 : 1;
  float* from = nullptr;
  float* to = nullptr;
  float* residual = nullptr;
  cudaMalloc(&from, kCells * sizeof(float));
  cudaMalloc(&to, kCells * sizeof(float));
  cudaMalloc(&residual, sizeof(float));
  cudaMemset(from, 0, kCells * sizeof(float));

  float latest = 0;
  auto start = std::chrono::steady_clock::now();
  for (int done = 1; done <= 3 * kSweeps; ++done) {
    if (done == 2 * kSweeps) start = std::chrono::steady_clock::now();
    sweep<<<kCells / kThreads, kThreads>>>(from, to, residual);
    std::swap(from, to);
    if (done % sweeps_between_checks == 0) {
      cudaMemcpy(&latest, residual, sizeof latest, cudaMemcpyDeviceToHost);  // CHANGE
    }
  }
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  std::printf("digest %a\nstep %.4f ms\n", static_cast<double>(latest), spent.count() / kSweeps);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
