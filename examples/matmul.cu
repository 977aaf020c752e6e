// A ladder of FP32 matrix products. The advice on each rung names the next.
//   warpscope --set detailed ./matmul
#include <cublas_v2.h>

#include <vector>

#include "check.h"

constexpr int kN = 2048;
constexpr int kTile = 32;

__device__ float dot(const float* a, const float* b, int row, int column) {
  float sum = 0;
  for (int k = 0; k < kN; ++k) sum += a[row * kN + k] * b[k * kN + column];
  return sum;
}

// Neighbouring threads take neighbouring rows.
__global__ void uncoalesced(const float* a, const float* b, float* c) {
  const int row = blockIdx.x * kTile + threadIdx.x, column = blockIdx.y * kTile + threadIdx.y;
  c[row * kN + column] = dot(a, b, row, column);
}

__global__ void coalesced(const float* a, const float* b, float* c) {
  const int row = blockIdx.y * kTile + threadIdx.y, column = blockIdx.x * kTile + threadIdx.x;
  c[row * kN + column] = dot(a, b, row, column);
}

__global__ void tiled(const float* a, const float* b, float* c) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y, column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < kN; start += kTile) {
    tileA[threadIdx.y][threadIdx.x] = a[row * kN + start + threadIdx.x];
    tileB[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * kN + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
    __syncthreads();
  }
  c[row * kN + column] = sum;
}

constexpr int kWide = 128, kDeep = 16, kEach = 8, kThreads = kWide / kEach;

// Each thread computes 8 x 8 outputs, which lie 16 apart so that a warp's accesses stay contiguous.
__global__ void __launch_bounds__(kThreads* kThreads, 2) registerBlocked(const float* a, const float* b, float* c) {
  __shared__ float tileA[kWide][kDeep], tileB[kDeep][kWide];
  const int x = threadIdx.x, y = threadIdx.y, thread = y * kThreads + x;
  a += blockIdx.y * kWide * kN;
  b += blockIdx.x * kWide;
  c += blockIdx.y * kWide * kN + blockIdx.x * kWide;
  float sums[kEach][kEach] = {};
  for (int start = 0; start < kN; start += kDeep) {
    for (int i = 0; i < kEach; ++i) {
      tileA[i * kThreads + y][x] = a[(i * kThreads + y) * kN + start + x];
      tileB[2 * i + thread / kWide][thread % kWide] = b[(start + 2 * i + thread / kWide) * kN + thread % kWide];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDeep; ++k) {
      for (int i = 0; i < kEach; ++i) {
        for (int j = 0; j < kEach; ++j) sums[i][j] += tileA[i * kThreads + y][k] * tileB[k][j * kThreads + x];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < kEach; ++i) {
    for (int j = 0; j < kEach; ++j) c[(i * kThreads + y) * kN + j * kThreads + x] = sums[i][j];
  }
}

void withCublas(const float* a, const float* b, float* c) {
  const float one = 1, zero = 0;
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, kN, kN, kN, &one, b, kN, a, kN, &zero, c, kN);
}

int main() {
  // Small whole numbers, so that every order of addition, and TF32, gives the same result.
  std::vector<float> values(kN * kN);
  for (size_t i = 0; i < values.size(); ++i) values[i] = float(i * 2654435761u >> 13 & 7);
  const size_t bytes = values.size() * sizeof(float);
  float* in = allocate<float>(values.size());
  check(cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice));
  std::vector<float*> out;
  for (int rung = 0; rung < 5; ++rung) out.push_back(allocate<float>(values.size()));

  const dim3 grid(kN / kTile, kN / kTile), block(kTile, kTile);
  uncoalesced<<<grid, block>>>(in, in, out[0]);
  coalesced<<<grid, block>>>(in, in, out[1]);
  tiled<<<grid, block>>>(in, in, out[2]);
  registerBlocked<<<dim3(kN / kWide, kN / kWide), dim3(kThreads, kThreads)>>>(in, in, out[3]);
  withCublas(in, in, out[4]);

  std::vector<std::vector<float>> results(out.size(), values);
  bool right = true;
  for (size_t rung = 0; rung < out.size(); ++rung) {
    check(cudaMemcpy(results[rung].data(), out[rung], bytes, cudaMemcpyDeviceToHost));
    right &= results[rung] == results[0];
  }
  std::printf("matmul: results %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
