// C = A B for square matrices of halves, on the tensor cores through wmma. B is stored transposed.
#pragma once
#include <cuda_pipeline.h>
#include <mma.h>

#include "ladder.cuh"

namespace wmma_gemm {

constexpr int kSide = 4096;
constexpr int kDepth = 32;

// Four warps share a tile of kTile x kTile. With one stage, each tile is loaded through registers and then used.
template <int kTile, int kPadding, class Word, int kStages>
__global__ void __launch_bounds__(128) gemmByFragments(const __half* a, const __half* b, float* c, int side) {
  using namespace nvcuda::wmma;
  constexpr int kPitch = kDepth + kPadding, kPerWord = sizeof(Word) / 2, kFragments = kTile / 32;
  __shared__ __align__(32) __half tiles[kStages][2][kTile][kPitch];
  const __half* const inputs[] = {a + blockIdx.y * kTile * side, b + blockIdx.x * kTile * side};
  const auto fetch = [&](int step) {
#pragma unroll
    for (int round = 0; round < kTile * kDepth / kPerWord / 128; ++round) {
      const int at = (round * 128 + threadIdx.x) * kPerWord;
      for (int which = 0; which < 2; ++which) {
        auto* to = reinterpret_cast<Word*>(&tiles[step % kStages][which][at / kDepth][at % kDepth]);
        const auto* from =
            reinterpret_cast<const Word*>(inputs[which] + at / kDepth * side + step * kDepth + at % kDepth);
        if constexpr (kStages == 1) *to = *from;
        if constexpr (kStages > 1) __pipeline_memcpy_async(to, from, sizeof(Word));
      }
    }
    if (kStages > 1) __pipeline_commit();
  };

  const int row = threadIdx.x / 64 * (kTile / 2), column = threadIdx.x / 32 % 2 * (kTile / 2);
  fragment<accumulator, 16, 16, 16, float> sums[kFragments][kFragments];
  for (auto& line : sums) {
    for (auto& sum : line) fill_fragment(sum, 0);
  }
  if (kStages > 1) fetch(0);
#pragma unroll 1
  for (int step = 0; step < side / kDepth; ++step) {
    if (kStages == 1) fetch(step);
    if (kStages > 1) __pipeline_wait_prior(0);
    __syncthreads();
    if (kStages > 1 && step + 1 < side / kDepth) fetch(step + 1);
#pragma unroll
    for (int k = 0; k < kDepth; k += 16) {
      fragment<matrix_a, 16, 16, 16, __half, row_major> left[kFragments];
      fragment<matrix_b, 16, 16, 16, __half, col_major> right[kFragments];
      for (int i = 0; i < kFragments; ++i) {
        load_matrix_sync(left[i], &tiles[step % kStages][0][row + 16 * i][k], kPitch);
        load_matrix_sync(right[i], &tiles[step % kStages][1][column + 16 * i][k], kPitch);
      }
      for (int i = 0; i < kFragments; ++i) {
        for (int j = 0; j < kFragments; ++j) mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
      }
    }
    if (kStages == 1) __syncthreads();
  }
  c += (blockIdx.y * kTile + row) * side + blockIdx.x * kTile + column;
  for (int i = 0; i < kFragments; ++i) {
    for (int j = 0; j < kFragments; ++j) store_matrix_sync(c + 16 * (i * side + j), sums[i][j], side, mem_row_major);
  }
}

inline void run() {
  const Buffer<__half> a(kSide * kSide), b(kSide * kSide + 1);
  const Buffer<float> c(kSide * kSide);
  const auto with = [&](auto kernel, int tile) {
    return [=, &a, &b, &c] { kernel<<<dim3(kSide / tile, kSide / tile), 128>>>(a.data, b.data, c.data, kSide); };
  };
  climb("wmma-gemm", c,
        {{"tiles-32", "small-tiles", "tiles-64", with(gemmByFragments<32, 8, uint4, 1>, 32)},
         {"tiles-64", "small-tiles", "tiles-128", with(gemmByFragments<64, 8, uint4, 1>, 64)},
         {"unpadded", "bank-conflicts", "tiles-128", with(gemmByFragments<128, 0, uint4, 1>, 128)},
         {"single-halves", "narrow-loads", "tiles-128", with(gemmByFragments<128, 8, __half, 1>, 128)},
         {"tiles-128", "shallow-pipeline", "two-stages", with(gemmByFragments<128, 8, uint4, 1>, 128)},
         {"two-stages", "-", "-", with(gemmByFragments<128, 8, uint4, 2>, 128)}});
}

}  // namespace wmma_gemm
