// The sum of each row of a matrix.
#pragma once
#include "ladder.cuh"

namespace reduction {

constexpr int kRows = 4096;
constexpr int kColumns = 8192;
constexpr int kThreads = 256;
constexpr int kSpacing = 32;  // Each sum has a cache line of its own.

__device__ float element(const float* in) { return in[blockIdx.y * kColumns + blockIdx.x * kThreads + threadIdx.x]; }

__global__ void sumByAtomics(const float* in, float* sums) { atomicAdd(&sums[blockIdx.y * kSpacing], element(in)); }

enum class Pairing { kByRemainder, kByMask, kByStride, kByHalves };

template <Pairing kPairing>
__global__ void sumByTree(const float* in, float* sums) {
  __shared__ float partial[kThreads];
  const unsigned own = threadIdx.x;
  partial[own] = element(in);
  __syncthreads();
  for (unsigned gap = 1, half = blockDim.x / 2; half > 0; gap *= 2, half /= 2) {
    if (kPairing == Pairing::kByRemainder && own % (2 * gap) == 0) partial[own] += partial[own + gap];
    if (kPairing == Pairing::kByMask && (own & (2 * gap - 1)) == 0) partial[own] += partial[own + gap];
    if (kPairing == Pairing::kByStride && own < half) partial[2 * gap * own] += partial[2 * gap * own + gap];
    if (kPairing == Pairing::kByHalves && own < half) partial[own] += partial[own + half];
    __syncthreads();
  }
  if (own == 0) atomicAdd(&sums[blockIdx.y * kSpacing], partial[0]);
}

__global__ void sumInRegisters(const float4* in, float* sums) {
  float sum = 0;
  for (int at = threadIdx.x; at < kColumns / 4; at += kThreads) {
    const float4 four = in[blockIdx.x * (kColumns / 4) + at];
    sum += four.x + four.y + four.z + four.w;
  }
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(&sums[blockIdx.x * kSpacing], sum);
}

inline void run() {
  const Buffer<float> in(kRows * kColumns), sums(kRows * kSpacing);
  const auto with = [&](auto kernel) {
    return [&, kernel] { kernel<<<dim3(kColumns / kThreads, kRows), kThreads>>>(in.data, sums.data); };
  };
  climb("reduction", sums,
        {{"atomics", "atomic-contention", "remainder", with(sumByAtomics)},
         {"remainder", "integer-division", "mask", with(sumByTree<Pairing::kByRemainder>)},
         {"mask", "divergence", "halves", with(sumByTree<Pairing::kByMask>)},
         {"stride", "bank-conflicts", "halves", with(sumByTree<Pairing::kByStride>)},
         {"halves", "narrow-loads", "registers", with(sumByTree<Pairing::kByHalves>)},
         {"registers", "tuned", "-",
          [&] { sumInRegisters<<<kRows, kThreads>>>(reinterpret_cast<float4*>(in.data), sums.data); }}});
}

}  // namespace reduction
