// Kernels that each keep one unit as busy as it can be. calibration.cpp knows how much work a round of each is.
#include <cstdint>

namespace {

constexpr int kChains = 8;

// Keeps a result alive at the cost of a store that never happens.
template <class T>
__device__ void keep(T value, void* out) {
  if (value == T(-12345)) *static_cast<T*>(out) = value;
}

template <class T>
__device__ void multiply_add(void* out, int rounds) {
  const T factor = T(1) - T(1) / T(rounds);
  T chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) chains[chain] = T(threadIdx.x + chain);
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) {
    for (T& value : chains) value = value * factor + T(0.5);
  }
  T sum = 0;
  for (const T value : chains) sum += value;
  keep(sum, out);
}

}  // namespace

extern "C" __global__ void calibrate_fp32(void* out, int rounds) { multiply_add<float>(out, rounds); }
extern "C" __global__ void calibrate_fp64(void* out, int rounds) { multiply_add<double>(out, rounds); }

// Reads 2 MiB again and again, past L1.
extern "C" __global__ void calibrate_l2(void* data, int rounds) {
  constexpr unsigned kElements = (2U << 20U) / sizeof(uint4);
  unsigned sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) {
    const uint4 value =
        __ldcg(static_cast<const uint4*>(data) + ((blockIdx.x + 37 * round) * blockDim.x + threadIdx.x) % kElements);
    sum += value.x ^ value.y ^ value.z ^ value.w;
  }
  keep(sum, data);
}

extern "C" __global__ void calibrate_shared(void* out, int rounds) {
  __shared__ uint4 tile[256];
  tile[threadIdx.x] = make_uint4(threadIdx.x, 1, 2, 3);
  __syncthreads();
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(&tile[threadIdx.x]));
  unsigned sum = 0;
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
    uint4 value;
    asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                 : "r"(address));
    sum += value.x ^ value.y ^ value.z ^ value.w;
  }
  keep(sum, out);
}

// A round is 16 x 256 x 16 multiply-adds in each warp, or half as many in TF32.
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)

#define WARPSCOPE_TEN(n) "d" #n "0,d" #n "1,d" #n "2,d" #n "3,d" #n "4,d" #n "5,d" #n "6,d" #n "7,d" #n "8,d" #n "9,"
#define WARPSCOPE_SUMS                                                                                     \
  "{" WARPSCOPE_TEN() WARPSCOPE_TEN(1) WARPSCOPE_TEN(2) WARPSCOPE_TEN(3) WARPSCOPE_TEN(4) WARPSCOPE_TEN(5) \
      WARPSCOPE_TEN(6) WARPSCOPE_TEN(7) WARPSCOPE_TEN(8) WARPSCOPE_TEN(9) WARPSCOPE_TEN(10)                \
          WARPSCOPE_TEN(11) "d120,d121,d122,d123,d124,d125,d126,d127}"
#define WARPSCOPE_TENSOR_KERNEL(name, type, depth, transposes)                                               \
  extern "C" __global__ void __launch_bounds__(256) name(void* out, int rounds) {                            \
    __shared__ __align__(1024) std::uint32_t tile[8192];                                                     \
    for (unsigned at = threadIdx.x; at < 8192; at += blockDim.x) tile[at] = 0;                               \
    __syncthreads();                                                                                         \
    /* The tile's address, 1024 bytes between groups of rows, and the 128-byte swizzle. */                   \
    const std::uint64_t layout = (__cvta_generic_to_shared(tile) & 0x3FFFF) >> 4 | 64ULL << 32 | 1ULL << 62; \
    float first;                                                                                             \
    asm volatile(                                                                                            \
        "{ .reg .f32 d<128>; .reg .pred more; .reg .s32 left; mov.s32 left, %2; wgmma.fence.sync.aligned;"   \
        "again: setp.ne.s32 more, left, %2;"                                                                 \
        "wgmma.mma_async.sync.aligned.m64n256k" depth ".f32." type "." type " " WARPSCOPE_SUMS               \
        ", %1, %1, more, 1, 1" transposes                                                                    \
        ";"                                                                                                  \
        "wgmma.commit_group.sync.aligned; sub.s32 left, left, 1; setp.gt.s32 more, left, 0;"                 \
        "@more bra.uni again; wgmma.wait_group.sync.aligned 0; mov.f32 %0, d0; }"                            \
        : "=f"(first)                                                                                        \
        : "l"(layout), "r"(rounds)                                                                           \
        : "memory");                                                                                         \
    keep(first, out);                                                                                        \
  }

#elif __CUDA_ARCH__ >= 800

#define WARPSCOPE_TENSOR_KERNEL(name, type, depth, transposes)                     \
  extern "C" __global__ void name(void* out, int rounds) {                         \
    float sums[kChains][4] = {};                                                   \
    for (int round = 0; round < 4 * rounds; ++round) {                             \
      for (auto& sum : sums) {                                                     \
        asm volatile("mma.sync.aligned.m16n8k" depth ".row.col.f32." type "." type \
                     ".f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"  \
                     : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])      \
                     : "r"(0));                                                    \
      }                                                                            \
    }                                                                              \
    for (auto& sum : sums) keep(sum[0], out);                                      \
  }

#endif

#ifdef WARPSCOPE_TENSOR_KERNEL
WARPSCOPE_TENSOR_KERNEL(calibrate_tensor_fp16, "f16", "16", ", 0, 0")
WARPSCOPE_TENSOR_KERNEL(calibrate_tensor_bf16, "bf16", "16", ", 0, 0")
WARPSCOPE_TENSOR_KERNEL(calibrate_tensor_tf32, "tf32", "8", "")
#else
// Turing has FP16 only, in steps half as deep.
extern "C" __global__ void calibrate_tensor_fp16(void* out, int rounds) {
  float sums[kChains][4] = {};
  for (int round = 0; round < 8 * rounds; ++round) {
    for (auto& sum : sums) {
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
                   : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                   : "r"(0));
    }
  }
  for (auto& sum : sums) keep(sum[0], out);
}
#endif
