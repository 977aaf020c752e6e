// How often each value of a byte occurs.
#pragma once
#include "ladder.cuh"

namespace histogram {

constexpr int kBytes = 1 << 27;
constexpr int kBins = 256;

__global__ void scramble(unsigned* words) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  words[at] = scrambled(at);
}

__global__ void countInGlobal(const unsigned char* in, unsigned* counts) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < kBytes; at += gridDim.x * blockDim.x)
    atomicAdd(&counts[in[at]], 1);
}

// With `kOwnRuns`, each thread reads a run of its own. Otherwise neighbours read neighbours.
template <class Word, bool kOwnRuns>
__global__ void countInShared(const unsigned char* in, unsigned* counts) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();
  const int threads = gridDim.x * blockDim.x, thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int rounds = kBytes / sizeof(Word) / threads;
  for (int round = 0; round < rounds; ++round) {
    const Word word = reinterpret_cast<const Word*>(in)[kOwnRuns ? thread * rounds + round : round * threads + thread];
    for (int byte = 0; byte < sizeof word; ++byte)
      atomicAdd(&own[reinterpret_cast<const unsigned char*>(&word)[byte]], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

inline void run() {
  const Buffer<unsigned char> in(kBytes);
  const Buffer<unsigned> counts(kBins);
  scramble<<<kBytes / 4 / 256, 256>>>(reinterpret_cast<unsigned*>(in.data));
  const auto with = [&](auto kernel, int blocks) {
    return [=, &in, &counts] { kernel<<<blocks, kBins>>>(in.data, counts.data); };
  };
  climb("histogram", counts,
        {{"global", "atomic-contention", "bytes", with(countInGlobal, 1024)},
         {"own-runs", "uncoalesced-global", "bytes", with(countInShared<unsigned char, true>, 1024)},
         {"few-blocks", "small-grid", "bytes", with(countInShared<unsigned char, false>, 64)},
         {"bytes", "narrow-loads", "wide", with(countInShared<unsigned char, false>, 1024)},
         {"wide", "tuned", "-", with(countInShared<uint4, false>, 1024)}});
}

}  // namespace histogram
