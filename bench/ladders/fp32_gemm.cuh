// C = A B for square matrices of floats, on the FMA pipe.
#pragma once
#include "ladder.cuh"

namespace fp32_gemm {

constexpr int kSide = 2048;

template <bool kThreadsRunDown>
__global__ void gemmFromGlobal(const float* a, const float* b, float* c, int side) {
  const int row = blockIdx.y * 16 + (kThreadsRunDown ? threadIdx.x % 16 : threadIdx.x / 16);
  const int column = blockIdx.x * 16 + (kThreadsRunDown ? threadIdx.x / 16 : threadIdx.x % 16);
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
  c[row * side + column] = sum;
}

// A block of 16 x 16 threads, each with kRows x kColumns outputs that lie 16 apart.
template <int kRows, int kColumns>
__global__ void gemmByTiles(const float* a, const float* b, float* c, int side) {
  __shared__ float left[16 * kRows][16], right[16][16 * kColumns];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int row = blockIdx.y * 16 * kRows + y, column = blockIdx.x * 16 * kColumns + x;
  float sums[kRows][kColumns] = {};
  for (int start = 0; start < side; start += 16) {
    for (int i = 0; i < kRows; ++i) left[y + 16 * i][x] = a[(row + 16 * i) * side + start + x];
    for (int j = 0; j < kColumns; ++j) right[y][x + 16 * j] = b[(start + y) * side + column + 16 * j];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < kRows; ++i) {
        for (int j = 0; j < kColumns; ++j) sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) c[(row + 16 * i) * side + column + 16 * j] = sums[i][j];
  }
}

// Tiles of 128 x 128 and accesses of 16 bytes. With `kFetchesAhead`, the next tile is loaded during this one's work.
template <bool kFetchesAhead>
__global__ void __launch_bounds__(256, 2) gemmWide(const float* a, const float* b, float* c, int side) {
  __shared__ __align__(16) float left[2][8][132], right[2][8][128];
  const auto four = [](const float* at) { return *reinterpret_cast<const float4*>(at); };
  const int own = threadIdx.x, x = own % 16 * 4, y = own / 16 * 4;
  a += (blockIdx.y * 128 + own / 2) * side + own % 2 * 4;
  b += own / 32 * side + blockIdx.x * 128 + own % 32 * 4;
  float sums[8][8] = {};
  float4 of_a = four(a), of_b = four(b);
  for (int start = 0, turn = 0; start < side; start += 8, turn ^= 1) {
    if (!kFetchesAhead) of_a = four(a + start), of_b = four(b + start * side);
    const float column_of_a[] = {of_a.x, of_a.y, of_a.z, of_a.w};
    for (int k = 0; k < 4; ++k) left[turn][own % 2 * 4 + k][own / 2] = column_of_a[k];
    *reinterpret_cast<float4*>(&right[turn][own / 32][own % 32 * 4]) = of_b;
    __syncthreads();
    if (kFetchesAhead && start + 8 < side) of_a = four(a + start + 8), of_b = four(b + (start + 8) * side);
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float4 rows[] = {four(&left[turn][k][y]), four(&left[turn][k][y + 64])};
      const float4 columns[] = {four(&right[turn][k][x]), four(&right[turn][k][x + 64])};
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j)
          sums[i][j] += reinterpret_cast<const float*>(rows)[i] * reinterpret_cast<const float*>(columns)[j];
      }
    }
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; j += 4) {
      float* to = c + (blockIdx.y * 128 + y + i % 4 + i / 4 * 64) * side + blockIdx.x * 128 + x + j * 16;
      *reinterpret_cast<float4*>(to) = {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]};
    }
  }
}

inline void run() {
  const Buffer<float> a(kSide * kSide), b(kSide * kSide + 1), c(kSide * kSide);
  const auto with = [&](auto kernel, int rows, int columns) {
    return [=, &a, &b, &c] { kernel<<<dim3(kSide / columns, kSide / rows), 256>>>(a.data, b.data, c.data, kSide); };
  };
  climb("fp32-gemm", c,
        {{"down", "uncoalesced-global", "across", with(gemmFromGlobal<true>, 16, 16)},
         {"across", "cache-rereads", "shared", with(gemmFromGlobal<false>, 16, 16)},
         {"shared", "shared-rereads", "2x2", with(gemmByTiles<1, 1>, 16, 16)},
         {"2x2", "shared-rereads", "4x4", with(gemmByTiles<2, 2>, 32, 32)},
         {"4x4", "shared-rereads", "8x8", with(gemmByTiles<4, 4>, 64, 64)},
         {"8x8", "shallow-pipeline", "fetch-ahead", with(gemmWide<false>, 128, 128)},
         {"fetch-ahead", "tuned", "-", with(gemmWide<true>, 128, 128)}});
}

}  // namespace fp32_gemm
