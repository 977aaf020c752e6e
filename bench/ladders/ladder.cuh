// What the ladders share. A ladder is one computation, written several times. Each version is a rung.
#pragma once
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

constexpr unsigned kWholeWarp = 0xffffffff;

struct Rung {
  const char* name;
  const char* fault;     // The finding that names what the next rung fixes, or "tuned", or "-" for neither.
  const char* fixed_in;  // That rung, or "-".
  std::function<void()> launch;
};

// Set for the run under the profiler, in which each rung is launched once and nothing is timed.
inline bool is_profiled = false;

inline void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__device__ inline unsigned scrambled(unsigned value) {
  value = (value ^ (value >> 15)) * 0x2c1b3c6d;
  value = (value ^ (value >> 12)) * 0x297a2d39;
  return value ^ (value >> 15);
}

// Eighths from -1 to 1, whose sums are exact in any order.
template <class T>
__global__ void fillWithEighths(T* values, size_t count) {
  const size_t at = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at < count) values[at] = T((static_cast<int>(scrambled(at + count) % 17) - 8) / 8.0f);
}

template <class T>
struct Buffer {
  explicit Buffer(size_t elements) : count(elements) {
    must(cudaMalloc(&data, count * sizeof(T)));
    fillWithEighths<<<(count + 255) / 256, 256>>>(data, count);
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }

  void clear() const { must(cudaMemset(data, 0, count * sizeof(T))); }
  std::vector<T> end_of_it() const {
    std::vector<T> values(std::min<size_t>(count, 1 << 20));
    must(cudaMemcpy(values.data(), data + count - values.size(), values.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

  T* data = nullptr;
  size_t count;
};

template <class Combine>
__device__ float overWarp(float value, Combine combine) {
  for (int lanes = 16; lanes > 0; lanes /= 2) value = combine(value, __shfl_xor_sync(kWholeWarp, value, lanes));
  return value;
}

__device__ inline float warpSum(float value) {
  return overWarp(value, [](float a, float b) { return a + b; });
}

__device__ inline float warpMax(float value) {
  return overWarp(value, [](float a, float b) { return fmaxf(a, b); });
}

// The median of five. Each launch is queued behind another, so the time that the host takes to launch is left out.
inline float microseconds(const Rung& rung) {
  cudaEvent_t marks[6];
  rung.launch();
  for (cudaEvent_t& mark : marks) {
    must(cudaEventCreate(&mark));
    rung.launch();
    must(cudaEventRecord(mark));
  }
  must(cudaDeviceSynchronize());
  float times[5];
  for (int at = 0; at < 5; ++at) must(cudaEventElapsedTime(&times[at], marks[at], marks[at + 1]));
  std::sort(std::begin(times), std::end(times));
  return 1000 * times[2];
}

// Prints a line for each rung, as bench/scoreboard.py reads it. Every rung must give the result of the first.
template <class T>
void climb(const char* ladder, const Buffer<T>& output, const std::vector<Rung>& rungs) {
  std::vector<T> expected;
  for (const Rung& rung : rungs) {
    output.clear();
    must(cudaProfilerStart());
    rung.launch();
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
    must(cudaProfilerStop());
    if (is_profiled) continue;
    const std::vector<T> got = output.end_of_it();
    if (expected.empty()) expected = got;
    const bool is_right = std::equal(got.begin(), got.end(), expected.begin(), [](float one, float other) {
      return std::abs(one - other) <= 0.004f * std::abs(other) + (sizeof(T) < 4 ? 0.004f : 1e-6f);
    });
    std::printf("rung %s %s %s %s %.1f %s\n", ladder, rung.name, rung.fault, rung.fixed_in, microseconds(rung),
                is_right ? "right" : "WRONG");
  }
}
