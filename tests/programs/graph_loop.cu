// A loop that replays a graph and reads a value back, beside each kind of the driver's memory.
//   graph_loop SECONDS [leak]
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int kCells = 1 << 22;
constexpr int kThreads = 256;
constexpr int kSweepsInGraph = 8;
constexpr std::size_t kMebibyte = 1 << 20;

__global__ void relax(float* cells) {
  const int cell = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  cells[cell] = cells[cell] / 2 + 1;
}

cudaGraphExec_t build_graph(float* cells, cudaStream_t stream) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  void* scratch = nullptr;
  cudaMallocAsync(&scratch, 128 * kMebibyte, stream);
  for (int sweep = 0; sweep < kSweepsInGraph; ++sweep) relax<<<kCells / kThreads, kThreads, 0, stream>>>(cells);
  cudaFreeAsync(scratch, stream);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  return executable;
}

}  // namespace

int main(int count, char** words) {
  const std::chrono::duration<double> limit(count > 1 ? std::strtod(words[1], nullptr) : 1);
  const bool leaks = count > 2;
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  float* cells = nullptr;
  void* pooled = nullptr;
  float* managed = nullptr;
  cudaMalloc(&cells, 512 * kMebibyte);
  cudaMallocAsync(&pooled, 256 * kMebibyte, stream);
  cudaMallocManaged(&managed, kCells * sizeof(float));
  cudaMemsetAsync(cells, 0, kCells * sizeof(float), stream);
  relax<<<kCells / kThreads, kThreads, 0, stream>>>(managed);
  cudaGraphExec_t graph = build_graph(cells, stream);

  float first = 0;
  int steps = 0;
  const auto start = std::chrono::steady_clock::now();
  for (; std::chrono::steady_clock::now() - start < limit; ++steps) {
    cudaGraphLaunch(graph, stream);
    cudaMemcpyAsync(&first, cells, sizeof first, cudaMemcpyDeviceToHost, stream);  // CHANGE
    cudaStreamSynchronize(stream);
    void* lost = nullptr;
    if (leaks) cudaMalloc(&lost, kMebibyte / 4);  // LEAK
  }
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  cudaMemGetInfo(&free_bytes, &total_bytes);
  std::printf("step %.4f ms, value %g, used %zu bytes\n", 1e3 * limit.count() / steps, static_cast<double>(first),
              total_bytes - free_bytes);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
