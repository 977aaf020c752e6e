// The softmax of each row of a matrix.
#pragma once
#include "ladder.cuh"

namespace softmax {

constexpr int kRows = 1 << 16;
constexpr int kColumns = 512;

// A row is shared by 1 thread or by 32.
template <int kLanes, class Real>
__global__ void softmaxInThreePasses(const float* in, float* out, int columns) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  in += thread / kLanes * columns;
  out += thread / kLanes * columns;
  float most = -INFINITY;
  for (int at = thread % kLanes; at < columns; at += kLanes) most = fmaxf(most, in[at]);
  if (kLanes > 1) most = warpMax(most);
  float sum = 0;
  for (int at = thread % kLanes; at < columns; at += kLanes) sum += exp(Real(in[at] - most));
  if (kLanes > 1) sum = warpSum(sum);
  for (int at = thread % kLanes; at < columns; at += kLanes) out[at] = exp(Real(in[at] - most)) / Real(sum);
}

__global__ void softmaxInRegisters(const float4* in, float4* out) {
  constexpr int kEach = kColumns / 4 / 32;
  for (int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; row < kRows; row += gridDim.x * blockDim.x / 32) {
    const int first = row * (kColumns / 4) + threadIdx.x % 32;
    float4 values[kEach];
    float most = -INFINITY;
    for (int at = 0; at < kEach; ++at) values[at] = in[first + 32 * at];
    for (const float4& four : values) most = fmaxf(fmaxf(most, fmaxf(four.x, four.y)), fmaxf(four.z, four.w));
    most = warpMax(most);
    float sum = 0;
    for (float4& four : values) {
      four = {__expf(four.x - most), __expf(four.y - most), __expf(four.z - most), __expf(four.w - most)};
      sum += four.x + four.y + four.z + four.w;
    }
    const float scale = 1 / warpSum(sum);
    for (int at = 0; at < kEach; ++at) {
      const float4& four = values[at];
      out[first + 32 * at] = {four.x * scale, four.y * scale, four.z * scale, four.w * scale};
    }
  }
}

inline void run() {
  const Buffer<float> in(kRows * kColumns), out(kRows * kColumns);
  const auto three_passes = [&](auto kernel, int lanes, int shared_bytes = 0) {
    must(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
    return [=, &in, &out] { kernel<<<kRows * lanes / 128, 128, shared_bytes>>>(in.data, out.data, kColumns); };
  };
  const auto in_registers = [&](int blocks) {
    return [&, blocks] {
      softmaxInRegisters<<<blocks, 128>>>(reinterpret_cast<float4*>(in.data), reinterpret_cast<float4*>(out.data));
    };
  };
  climb("softmax", out,
        {{"thread-rows", "uncoalesced-global", "warp-rows", three_passes(softmaxInThreePasses<1, float>, 1)},
         {"doubles", "fp64-in-fp32", "warp-rows", three_passes(softmaxInThreePasses<32, double>, 32)},
         {"idle-shared", "low-occupancy", "warp-rows", three_passes(softmaxInThreePasses<32, float>, 32, 64 << 10)},
         {"warp-rows", "narrow-loads", "registers", three_passes(softmaxInThreePasses<32, float>, 32)},
         {"few-blocks", "small-grid", "registers", in_registers(96)},
         {"registers", "tuned", "-", in_registers(kRows / 4)}});
}

}  // namespace softmax
