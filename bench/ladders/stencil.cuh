// Five points on a grid whose edges wrap around.
#pragma once
#include "ladder.cuh"

namespace stencil {

constexpr int kSide = 6144;

__device__ int before(int at, int side) { return at == 0 ? side - 1 : at - 1; }
__device__ int after(int at, int side) { return at + 1 == side ? 0 : at + 1; }

__device__ void blurPoint(const float* in, float* out, int x, int y, int side) {
  const float around = in[y * side + before(x, side)] + in[y * side + after(x, side)] + in[before(y, side) * side + x] +
                       in[after(y, side) * side + x];
  out[y * side + x] = 0.5f * in[y * side + x] + 0.125f * around;
}

template <bool kThreadsRunDown>
__global__ void blur(const float* in, float* out, int side) {
  const int along = blockIdx.x * blockDim.x + threadIdx.x;
  blurPoint(in, out, kThreadsRunDown ? blockIdx.y : along, kThreadsRunDown ? along : blockIdx.y, side);
}

__global__ void blurByRemainders(const float* in, float* out, int side) {
  const long long at = static_cast<long long>(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  const long long x = at % side, y = at / side;
  const float around = in[y * side + (x + side - 1) % side] + in[y * side + (x + 1) % side] +
                       in[(y + side - 1) % side * side + x] + in[(y + 1) % side * side + x];
  out[at] = 0.5f * in[at] + 0.125f * around;
}

__device__ void blurFour(const float* in, float* out, int x, int y, int side) {
  const auto four_at = [&](int row) { return *reinterpret_cast<const float4*>(in + row * side + x); };
  const float4 up = four_at(before(y, side)), own = four_at(y), down = four_at(after(y, side));
  const float left = in[y * side + before(x, side)], right = in[y * side + after(x + 3, side)];
  *reinterpret_cast<float4*>(out + y * side + x) = {
      0.5f * own.x + 0.125f * (left + own.y + up.x + down.x), 0.5f * own.y + 0.125f * (own.x + own.z + up.y + down.y),
      0.5f * own.z + 0.125f * (own.y + own.w + up.z + down.z), 0.5f * own.w + 0.125f * (own.z + right + up.w + down.w)};
}

__global__ void blurWide(const float* in, float* out, int side) {
  blurFour(in, out, 4 * (blockIdx.x * blockDim.x + threadIdx.x), blockIdx.y, side);
}

// Each block takes a band of rows. Without `kIsEven`, the bands grow from the first block to the last.
template <bool kIsEven>
__global__ void blurBands(const float* in, float* out, int side) {
  const auto edge = [&](unsigned band) {
    const float part = static_cast<float>(band) / gridDim.x;
    return band == gridDim.x ? side : static_cast<int>(side * (kIsEven ? part : part * part * part * part));
  };
  for (int y = edge(blockIdx.x), end = edge(blockIdx.x + 1); y < end; ++y) {
    for (int x = 4 * threadIdx.x; x < side; x += 4 * blockDim.x) blurFour(in, out, x, y, side);
  }
}

inline void run() {
  const Buffer<float> in(kSide * kSide), out(kSide * kSide);
  const auto with = [&](auto kernel, dim3 grid, int threads) {
    return [=, &in, &out] { kernel<<<grid, threads>>>(in.data, out.data, kSide); };
  };
  const dim3 points(kSide / 256, kSide);
  climb("stencil", out,
        {{"down", "uncoalesced-global", "across", with(blur<true>, points, 256)},
         {"remainders", "integer-division", "across", with(blurByRemainders, points, 256)},
         {"across", "narrow-loads", "wide", with(blur<false>, points, 256)},
         {"eight-threads", "partial-warps", "wide", with(blurWide, dim3(kSide / 32, kSide), 8)},
         {"uneven-bands", "imbalance", "even-bands", with(blurBands<false>, 256, 768)},
         {"even-bands", "tuned", "-", with(blurBands<true>, 256, 768)},
         {"wide", "tuned", "-", with(blurWide, dim3(kSide / 1024, kSide), 256)}});
}

}  // namespace stencil
