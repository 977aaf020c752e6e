// The kernels behind snapshots. Each block of threads takes one entry of a table. The structs mirror
// engine/core/device.h.

using Word = unsigned long long;

struct Span {
  Word address;
  Word bytes;
};

struct Transfer {
  Word to;
  Word from;
  Word bytes;
};

struct PointerTarget {
  Span span;
  Word marks;
};

// A bijection with full avalanche, so a change to any one word always changes the sum.
__device__ static Word scramble(Word value) {
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93ULL;
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93ULL;
  return value ^ (value >> 32);
}

__device__ static void absorb(ulonglong2& sums, ulonglong2 pair, Word position) {
  const Word first = scramble(pair.x + (position + 1) * 0x9e3779b97f4a7c15ULL);
  const Word second = scramble(pair.y ^ first);
  sums.x += second;
  sums.y += first ^ ((second << 23) | (second >> 41));
}

extern "C" __global__ void __launch_bounds__(512) warpscope_digest(const Span* spans, ulonglong2* digests) {
  const Span span = spans[blockIdx.x];
  const Word whole_pairs = span.address % 16 == 0 ? span.bytes / 16 : 0;
  const auto* pairs = reinterpret_cast<const ulonglong2*>(span.address);
  ulonglong2 sums = {0, 0};
#pragma unroll 4
  for (Word at = threadIdx.x; at < whole_pairs; at += blockDim.x) absorb(sums, pairs[at], at);

  const auto* bytes = reinterpret_cast<const unsigned char*>(span.address);
  for (Word at = whole_pairs + threadIdx.x; at * 16 < span.bytes; at += blockDim.x) {
    ulonglong2 pair = {0, 0};
    for (unsigned byte = 0; byte < 16 && at * 16 + byte < span.bytes; ++byte) {
      const Word shifted = Word{bytes[at * 16 + byte]} << (byte % 8 * 8);
      pair.x |= byte < 8 ? shifted : 0;
      pair.y |= byte < 8 ? 0 : shifted;
    }
    absorb(sums, pair, at);
  }

  __shared__ ulonglong2 total;
  if (threadIdx.x == 0) total = {scramble(span.bytes), span.bytes};
  __syncthreads();
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    sums.x += __shfl_down_sync(~0U, sums.x, distance);
    sums.y += __shfl_down_sync(~0U, sums.y, distance);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(&total.x, sums.x);
    atomicAdd(&total.y, sums.y);
  }
  __syncthreads();
  if (threadIdx.x == 0) digests[blockIdx.x] = total;
}

extern "C" __global__ void __launch_bounds__(512) warpscope_transfer(const Transfer* transfers) {
  const Transfer transfer = transfers[blockIdx.x];
  const Word whole_pairs = (transfer.to | transfer.from) % 16 == 0 ? transfer.bytes / 16 : 0;
  auto* __restrict__ to = reinterpret_cast<ulonglong2*>(transfer.to);
  const auto* __restrict__ from = reinterpret_cast<const ulonglong2*>(transfer.from);
#pragma unroll 4
  for (Word at = threadIdx.x; at < whole_pairs; at += blockDim.x) to[at] = from[at];
  for (Word at = whole_pairs * 16 + threadIdx.x; at < transfer.bytes; at += blockDim.x) {
    reinterpret_cast<char*>(to)[at] = reinterpret_cast<const char*>(from)[at];
  }
}

extern "C" __global__ void __launch_bounds__(512)
    warpscope_find_pointers(const Span* spans, unsigned* marks, const PointerTarget* targets, unsigned target_count) {
  const Span span = spans[blockIdx.x];
  const Word lowest = targets[0].span.address;
  const Word extent = targets[target_count - 1].span.address + targets[target_count - 1].span.bytes - lowest;
  const Word first = (span.address + 7) / 8;
  const Word end = (span.address + span.bytes) / 8;
  unsigned seen = 0;
#pragma unroll 8
  for (Word at = first + threadIdx.x; at < end; at += blockDim.x) {
    const Word word = __ldg(reinterpret_cast<const Word*>(at * 8));
    if (word - lowest >= extent) continue;
    unsigned below = 0;
    for (unsigned above = target_count; above - below > 1;) {
      const unsigned middle = (below + above) / 2;
      (targets[middle].span.address <= word ? below : above) = middle;
    }
    if (word - targets[below].span.address >= targets[below].span.bytes) continue;
    seen |= static_cast<unsigned>(targets[below].marks);
  }
  constexpr unsigned kHighestMark = 4;
  unsigned all = 0;
  for (unsigned mark = 1; mark <= kHighestMark; mark *= 2) {
    if (__syncthreads_or(seen & mark) != 0) all |= mark;
  }
  if (threadIdx.x == 0) marks[blockIdx.x] = all;
}

// Fills L2 with clean lines. The store never happens, but the compiler cannot know that.
extern "C" __global__ void warpscope_sweep(unsigned* buffer, Word sectors, unsigned never) {
  const Word sector = Word{blockIdx.x} * blockDim.x + threadIdx.x;
  if (sector < sectors && (buffer[sector * 8] & 1U) + 1 == never) buffer[sector * 8] = 0;
}
