// Three transposes of a 256 MB matrix, each fixing the fault of the one before. docs/slow-kernel.md follows them.
#include <vector>

#include "check.h"

constexpr int kSide = 8192;
constexpr int kTile = 32;
constexpr int kRows = 8;

__global__ void naive(const float* in, float* out) {
  const int x = blockIdx.x * kTile + threadIdx.x;
  const int y = blockIdx.y * kTile + threadIdx.y;
  for (int j = 0; j < kTile; j += kRows) out[x * kSide + y + j] = in[(y + j) * kSide + x];
}

template <int Width>
__device__ void transposeThroughTile(const float* in, float* out) {
  __shared__ float tile[kTile][Width];
  int x = blockIdx.x * kTile + threadIdx.x;
  int y = blockIdx.y * kTile + threadIdx.y;
  for (int j = 0; j < kTile; j += kRows) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * kSide + x];
  __syncthreads();
  x = blockIdx.y * kTile + threadIdx.x;
  y = blockIdx.x * kTile + threadIdx.y;
  for (int j = 0; j < kTile; j += kRows) out[(y + j) * kSide + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void tiled(const float* in, float* out) { transposeThroughTile<kTile>(in, out); }
__global__ void padded(const float* in, float* out) { transposeThroughTile<kTile + 1>(in, out); }

int main() {
  std::vector<float> matrix(kSide * kSide), result(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) matrix[i] = float(i % 9973);
  const size_t bytes = matrix.size() * sizeof(float);
  float* in = allocate<float>(matrix.size());
  check(cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice));

  bool right = true;
  for (const auto kernel : {naive, tiled, padded}) {
    float* out = allocate<float>(matrix.size());
    kernel<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kRows)>>>(in, out);
    check(cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < matrix.size(); i += 101) right &= result[i] == matrix[i % kSide * kSide + i / kSide];
  }
  std::printf("transpose: results %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
