// Kernels with a planted fault that zoo lacks, and fixed twins of zoo's. Tests find lines by the marks in brackets.
//   planted [ROUNDS]    A process with rank 1 in its environment does twice the rounds.
#include <cstdlib>
#include <cstring>

#include "../../examples/check.h"

constexpr int kCount = 1 << 22;

__device__ int threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void lateUse(const float* in, float* out) {
  const float loaded = in[threadIndex()];  // [load]
  float other = threadIdx.x;
  for (int i = 0; i < 8; ++i) other = other * 1.5f + 2;
  out[threadIndex()] = other * loaded;  // [use]
}

struct Particle {
  float position, rest[3];
};
__global__ void arrayOfStructs(const Particle* in, float* out) {
  out[threadIndex()] = __ldg(&in[threadIndex()].position);  // [stride]
}

__global__ void fourWayConflict(float* out) {
  __shared__ float table[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) table[i] = i;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 64; ++i) sum += table[(4 * threadIdx.x + 33 * i) % 1024];  // [conflict]
  out[threadIndex()] = sum;
}

__global__ void sumToOne(const float* in, float* total) {
  atomicAdd(total, in[threadIndex()]);  // [global atomic]
}

__global__ void spreadAtomics(float* out) { atomicAdd(&out[threadIndex()], 1.0f); }

__global__ void sharedHistogram(float* out) {
  __shared__ float bins[2];
  if (threadIdx.x < 2) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 2], 1.0f);  // [shared atomic]
  __syncthreads();
  out[threadIndex()] = bins[0];
}

__global__ void unevenLoop(float* out) {
  float value = threadIdx.x;
  for (int i = 0; i < (threadIdx.x % 32 == 0 ? 512 : 8); ++i) value = value * value + 0.25f;  // [uneven]
  out[threadIndex()] = value;
}

__global__ void realDouble(double* out) {
  double value = threadIdx.x;
  for (int i = 0; i < 1024; ++i) value = value * 0.999 + 0.5;
  out[threadIndex()] = value;
}

__noinline__ __device__ float outOfLine(float value, int rounds) {
  for (int i = 0; i < rounds; ++i) value = value * 0.999f + 0.5f;  // [called]
  return value;
}
__global__ void caller(float* out, int rounds) { out[threadIndex()] = outOfLine(threadIdx.x, rounds); }

// zoo's accidentalDouble, with float literals.
__global__ void floatLiterals(float* out, int rounds) {
  float value = threadIdx.x * 1e-3f;
  for (int r = 0; r < rounds; ++r) value = value * 0.999f + 0.5f;
  out[threadIndex()] = value;
}

int main(int argc, char** argv) {
  float* in = allocate<float>(4 * kCount);
  float* out = allocate<float>(2 * kCount);
  constexpr int kBlocks = kCount / 256;
  if (argc > 1) {
    const char* rank = std::getenv("RANK") != nullptr ? std::getenv("RANK") : std::getenv("OMPI_COMM_WORLD_RANK");
    const int rounds = std::atoi(argv[1]) * (rank != nullptr && std::strcmp(rank, "1") == 0 ? 2 : 1);
    for (int step = 0; step < 5; ++step) {
      lateUse<<<kBlocks, 256>>>(in, out);
      floatLiterals<<<kBlocks, 256>>>(out, rounds);
    }
  } else {
    lateUse<<<kBlocks, 256>>>(in, out);
    arrayOfStructs<<<kBlocks, 256>>>(reinterpret_cast<Particle*>(in), out);
    fourWayConflict<<<kBlocks, 256>>>(out);
    sumToOne<<<kBlocks / 8, 256>>>(in, out);
    spreadAtomics<<<kBlocks, 256>>>(out);
    sharedHistogram<<<kBlocks / 8, 256>>>(out);
    unevenLoop<<<kBlocks, 256>>>(out);
    realDouble<<<kBlocks, 256>>>(reinterpret_cast<double*>(out));
    caller<<<kBlocks, 256>>>(out, 512);
    floatLiterals<<<kBlocks, 256>>>(out, 256);
  }
  check(cudaDeviceSynchronize());
}
