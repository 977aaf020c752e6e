#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(2);
}

template <class T>
T* allocate(size_t count) {
  T* values = nullptr;
  check(cudaMalloc(&values, count * sizeof(T)));
  check(cudaMemset(values, 0, count * sizeof(T)));
  return values;
}
