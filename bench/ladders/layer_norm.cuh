// Each row of a matrix of halves, scaled to a mean of 0 and a variance of 1. A warp takes a row.
#pragma once
#include "ladder.cuh"

namespace layer_norm {

constexpr int kRows = 1 << 15;
constexpr int kColumns = 2048;

template <int kWidth>
struct alignas(2 * kWidth) Halves {
  __half each[kWidth];
};

// Reads the row twice.
template <int kWidth, class Real>
__global__ void normInTwoPasses(const __half* in, __half* out, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const auto* from = reinterpret_cast<const Halves<kWidth>*>(in + row * columns);
  auto* to = reinterpret_cast<Halves<kWidth>*>(out + row * columns);
  float sum = 0, squares = 0;
#pragma unroll 1
  for (int at = threadIdx.x % 32; at < columns / kWidth; at += 32) {
    const Halves<kWidth> some = from[at];
    for (const float value : some.each) sum += value, squares += value * value;
  }
  const float mean = warpSum(sum) / columns;
  const float variance = warpSum(squares) / columns - mean * mean;
#pragma unroll 1
  for (int at = threadIdx.x % 32; at < columns / kWidth; at += 32) {
    Halves<kWidth> some = from[at];
    for (__half& value : some.each) value = float((float(value) - mean) * (1 / sqrt(Real(variance) + Real(1e-5))));
    to[at] = some;
  }
}

// Keeps the row. With a length that is known only at run time, the array cannot be in registers.
template <bool kKnowsLength>
__device__ void normKeptRow(const __half* in, __half* out, int columns) {
  const int pieces = (kKnowsLength ? kColumns : columns) / 256;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * (kColumns / 8) + threadIdx.x % 32;
  float kept[kColumns / 256][8];
  float sum = 0, squares = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    const Halves<8> some = reinterpret_cast<const Halves<8>*>(in)[first + 32 * piece];
    for (int at = 0; at < 8; ++at) sum += kept[piece][at] = some.each[at];
  }
  const float mean = warpSum(sum) / kColumns;
  for (int piece = 0; piece < pieces; ++piece) {
    for (const float value : kept[piece]) squares += (value - mean) * (value - mean);
  }
  const float scale = rsqrtf(warpSum(squares) / kColumns + 1e-5f);
  for (int piece = 0; piece < pieces; ++piece) {
    Halves<8> some;
    for (int at = 0; at < 8; ++at) some.each[at] = (kept[piece][at] - mean) * scale;
    reinterpret_cast<Halves<8>*>(out)[first + 32 * piece] = some;
  }
}

__global__ void normIndexed(const __half* in, __half* out, int columns) { normKeptRow<false>(in, out, columns); }

__global__ void __launch_bounds__(128, 16) normCapped(const __half* in, __half* out, int columns) {
  normKeptRow<true>(in, out, columns);
}

__global__ void normInRegisters(const __half* in, __half* out, int columns) { normKeptRow<true>(in, out, columns); }

inline void run() {
  const Buffer<__half> in(kRows * kColumns), out(kRows * kColumns);
  const auto with = [&](auto kernel) {
    return [&, kernel] { kernel<<<kRows / 4, 128>>>(in.data, out.data, kColumns); };
  };
  climb("layer-norm", out,
        {{"single-halves", "narrow-loads", "wide", with(normInTwoPasses<1, float>)},
         {"doubles", "fp64-in-fp32", "wide", with(normInTwoPasses<8, double>)},
         {"wide", "-", "-", with(normInTwoPasses<8, float>)},
         {"indexed", "local-memory", "registers", with(normIndexed)},
         {"capped", "local-memory", "registers", with(normCapped)},
         {"registers", "tuned", "-", with(normInRegisters)}});
}

}  // namespace layer_norm
