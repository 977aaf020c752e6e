// The scoreboard's ladders in CUDA C++. `ladders` times them, and `ladders profiled` launches each rung once.
#include "fp32_gemm.cuh"
#include "histogram.cuh"
#include "layer_norm.cuh"
#include "reduction.cuh"
#include "softmax.cuh"
#include "stencil.cuh"
#include "wmma_gemm.cuh"

int main(int argc, char**) {
  is_profiled = argc > 1;
  for (const auto run :
       {reduction::run, softmax::run, layer_norm::run, stencil::run, histogram::run, fp32_gemm::run, wmma_gemm::run})
    run();
}
