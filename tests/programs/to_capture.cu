// Launches that are hard to lift out of their program.
//   ./to_capture CASE
#include "scaffold.cuh"

struct Link {
  Link* next;
  int value;
};

__global__ void walk(Link* link) {
  for (int sum = 0; link != nullptr; link = link->next) link->value = sum += link->value;
}

// Each link is an allocation of its own, and only the first is an argument.
void list() {
  constexpr int kLinks = 40;
  Link* head = nullptr;
  Link* tail = nullptr;
  for (int i = 0; i < kLinks; ++i) {
    Link* link;
    CHECK(cudaMallocManaged(&link, 3 << 20));
    *link = {head, 1};
    head = link;
    if (i == 0) tail = link;
  }
  walk<<<1, 1>>>(head);
  CHECK(cudaDeviceSynchronize());
  finish(tail->value == kLinks);
}

__global__ void countUp(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
// Its work depends on what the node before it wrote.
__global__ void doubleIfSet(int* values) {
  int& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  if (value != 0) value *= 2;
}

void graph() {
  int* values = deviceZeros();
  cudaStream_t stream;
  cudaGraph_t recorded;
  cudaGraphExec_t executable;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  countUp<<<kCount / 256, 256, 0, stream>>>(values);
  doubleIfSet<<<kCount / 256, 256, 0, stream>>>(values);
  CHECK(cudaStreamEndCapture(stream, &recorded));
  CHECK(cudaGraphInstantiate(&executable, recorded));
  CHECK(cudaGraphLaunch(executable, stream));
  finish(allEqual(values, 2));
}

__global__ void addUp(float* sums) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[threadIdx.x], 1 + sinf(index));
}

void floatAtomics() {
  addUp<<<4096, 256>>>(reinterpret_cast<float*>(deviceZeros()));
  finish(cudaDeviceSynchronize() == cudaSuccess);
}

int main(int argc, char** argv) {
  return runCase(argc, argv, {{"list", list}, {"graph", graph}, {"float-atomics", floatAtomics}});
}
