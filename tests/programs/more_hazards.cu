// More programs that are hard to replay, in the form of hazards.cu: each ends with "right (N launches)" or "WRONG".
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "../../examples/check.h"

constexpr int kCount = 4096;
std::string caseName;
int argument = 0;

void finish(bool right, int launches) {
  std::printf("hazards %s: %s (%d launches)\n", caseName.c_str(), right ? "right" : "WRONG", launches);
  std::fflush(stdout);
  if (!right) std::exit(1);
}

bool allEqual(const int* device, int wanted) {
  std::vector<int> host(kCount);
  check(cudaMemcpy(host.data(), device, kCount * sizeof(int), cudaMemcpyDefault));
  return host == std::vector<int>(kCount, wanted);
}

__device__ int threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void add(int* values, int amount) { values[threadIndex()] += amount; }
void launchAdd(int* values, int amount, cudaStream_t stream = nullptr) {
  add<<<kCount / 256, 256, 0, stream>>>(values, amount);
}

void pitched() {
  int* values;
  size_t pitch;
  check(cudaMallocPitch(&values, &pitch, kCount * sizeof(int), 3));
  int* lastRow = values + 2 * pitch / sizeof(int);
  launchAdd(lastRow, 7);
  check(cudaMemset2D(values, pitch, 0, kCount * sizeof(int), 3));
  launchAdd(values, 2);
  check(cudaMemcpy2D(lastRow, pitch, values, pitch, kCount * sizeof(int), 1, cudaMemcpyDeviceToDevice));
  launchAdd(lastRow, 1);
  finish(allEqual(lastRow, 3), 3);
}

__global__ void addToSurface(cudaSurfaceObject_t surface) {
  surf2Dwrite(surf2Dread<int>(surface, threadIdx.x * 4, blockIdx.x) + 1, surface, threadIdx.x * 4, blockIdx.x);
}

void surface() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  check(cudaMallocArray(&resource.res.array.array, &format, 64, 64, cudaArraySurfaceLoadStore));
  int* values = allocate<int>(kCount);
  check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values, 256, 256, 64, cudaMemcpyDeviceToDevice));
  cudaSurfaceObject_t object;
  check(cudaCreateSurfaceObject(&object, &resource));
  for (int i = 0; i < 3; ++i) addToSurface<<<64, 64>>>(object);
  check(cudaMemcpy2DFromArray(values, 256, resource.res.array.array, 0, 0, 256, 64, cudaMemcpyDeviceToDevice));
  finish(allEqual(values, 3), 3);
}

__constant__ int step;
__global__ void addStep(int* values) { values[threadIndex()] += step; }

void constantVariable() {
  int* values = allocate<int>(kCount);
  for (int amount = 1; amount <= 3; ++amount) {
    check(cudaMemcpyToSymbol(step, &amount, sizeof amount));
    addStep<<<kCount / 256, 256>>>(values);
  }
  finish(allEqual(values, 6), 3);
}

void graphUpdate() {
  int* values = allocate<int>(kCount);
  int amount = 1;
  void* arguments[] = {&values, &amount};
  cudaKernelNodeParams params{(void*)add, dim3(kCount / 256), dim3(256), 0, arguments};
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t exec;
  check(cudaGraphCreate(&graph, 0));
  check(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &params));
  check(cudaGraphAddKernelNode(&second, graph, &first, 1, &params));
  check(cudaGraphInstantiate(&exec, graph));
  check(cudaGraphLaunch(exec, nullptr));
  amount = 10;
  params.gridDim = dim3(kCount / 128);
  params.blockDim = dim3(128);
  check(cudaGraphExecKernelNodeSetParams(exec, second, &params));
  check(cudaGraphLaunch(exec, nullptr));
  check(cudaGraphNodeSetEnabled(exec, first, 0));
  check(cudaGraphLaunch(exec, nullptr));
  finish(allEqual(values, 23), 5);
}

void hostFunction() {
  int* values = allocate<int>(kCount);
  int calls = 0;
  for (int i = 0; i < 3; ++i) {
    launchAdd(values, 1);
    check(cudaLaunchHostFunc(
        nullptr, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  }
  finish(allEqual(values, 3) && calls == 3, 3);
}

__device__ int* onHeap;
__global__ void heapAllocate() { *(onHeap = static_cast<int*>(malloc(3 << 20))) = 0; }
__global__ void heapAdd() { ++*onHeap; }
__global__ void heapRead(int* values) { values[threadIndex()] = *onHeap; }

void deviceHeap() {
  int* values = allocate<int>(kCount);
  heapAllocate<<<1, 1>>>();
  heapAdd<<<1, 1>>>();
  heapRead<<<kCount / 256, 256>>>(values);
  finish(allEqual(values, 1), 3);
}

// Two modules with one kernel name, the first unloaded before the second is loaded.
void moduleUnload() {
  int* values = allocate<int>(kCount);
  for (const std::string operation : {"add", "mul.lo"}) {
    const std::string ptx =
        ".version 7.0\n.target sm_75\n.address_size 64\n.entry twin(.param .u64 p) { .reg .u64 a; .reg .u32 v;"
        "ld.param.u64 a, [p]; mov.u32 v, %ctaid.x; mad.wide.u32 a, v, 4, a; ld.u32 v, [a];" +
        operation + ".u32 v, v, 5; st.u32 [a], v; }";
    CUmodule module;
    CUfunction function;
    void* arguments[] = {&values};
    cuModuleLoadData(&module, ptx.c_str());
    cuModuleGetFunction(&function, module, "twin");
    cuLaunchKernel(function, kCount, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    check(cudaDeviceSynchronize());
    cuModuleUnload(module);
  }
  finish(allEqual(values, 25), 2);
}

void deviceReset() {
  launchAdd(allocate<int>(kCount), 1);
  check(cudaDeviceReset());
  int* values = allocate<int>(kCount);
  launchAdd(values, 2);
  finish(allEqual(values, 2), 2);
}

void twoContexts() {
  CUcontext contexts[2];
  int* values[2];
  cuInit(0);
  for (int i = 0; i < 2; ++i) {
    cuCtxCreate(&contexts[i], nullptr, 0, 0);
    values[i] = allocate<int>(kCount);
  }
  for (int i = 0; i < 4; ++i) {
    cuCtxSetCurrent(contexts[i % 2]);
    launchAdd(values[i % 2], 1);
  }
  bool right = true;
  for (int i = 0; i < 2; ++i) {
    cuCtxSetCurrent(contexts[i]);
    right &= allEqual(values[i], 2);
    cuCtxDestroy(contexts[i]);
  }
  finish(right, 4);
}

__global__ void addAfterPrevious(int* values) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  ++values[threadIndex()];
}

void dependentLaunch() {
  int* values = allocate<int>(kCount);
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(kCount / 256), dim3(256), 0, cudaStreamPerThread, &attribute, 1};
  for (int i = 0; i < 4; ++i) check(cudaLaunchKernelEx(&config, addAfterPrevious, values));
  finish(allEqual(values, 4), 4);
}

__global__ void addThrough(int** stored) { ++(*stored)[threadIndex()]; }

void storedPointer() {
  int* managed;
  check(cudaMallocManaged(&managed, kCount * sizeof(int)));
  std::fill_n(managed, kCount, 0);
  int** stored = allocate<int*>(1);
  check(cudaMemcpy(stored, &managed, sizeof managed, cudaMemcpyHostToDevice));
  for (int i = 0; i < 3; ++i) {
    addThrough<<<kCount / 256, 256>>>(stored);
    check(cudaDeviceSynchronize());
    for (int at = 0; at < kCount; ++at) managed[at] *= 2;
  }
  finish(allEqual(managed, 14), 3);
}

// Another thread keeps writing pinned memory, as a data loader does. None of its writes may be undone.
void loaderThread() {
  int* pinned;
  check(cudaMallocHost(&pinned, (kCount + 1) * sizeof(int)));
  std::fill_n(pinned, kCount + 1, 0);
  std::atomic<bool> stop = false;
  int writes = 0;
  std::thread loader([&] {
    for (volatile int* counter = pinned + kCount; !stop; ++writes) *counter = *counter + 1;
  });
  int* values = allocate<int>(kCount);
  for (int i = 0; i < 2; ++i) {
    launchAdd(values, 1);
    launchAdd(pinned, 1);
    check(cudaDeviceSynchronize());
  }
  stop = true;
  loader.join();
  finish(allEqual(values, 2) && allEqual(pinned, 2) && pinned[kCount] == writes, 4);
}

void abruptExit() {
  int* values = allocate<int>(kCount);
  launchAdd(values, 1);
  finish(allEqual(values, 1), 1);
  _exit(0);
}

// Two processes with a pipe each way.
struct Peer {
  int rank, in, out;

  template <class T>
  T exchange(T value) const {
    if (write(out, &value, sizeof value) != sizeof value || read(in, &value, sizeof value) != sizeof value)
      std::exit(2);
    return value;
  }
  void end(bool right, int launches) const {
    right &= exchange(right);
    if (rank == 1) std::exit(0);
    wait(nullptr);
    finish(right, launches);
  }
};

Peer forkPeer() {
  int down[2], up[2];
  if (pipe(down) != 0 || pipe(up) != 0) std::exit(2);
  const Peer peer = fork() == 0 ? Peer{1, down[0], up[1]} : Peer{0, up[0], down[1]};
  close(peer.rank == 1 ? down[1] : up[1]);
  setenv("RANK", std::to_string(peer.rank).c_str(), 1);
  return peer;
}

void hostBarrier() {
  const Peer peer = forkPeer();
  int* values = allocate<int>(kCount);
  for (int i = 0; i < 3; ++i) {
    launchAdd(values, 1);
    check(cudaDeviceSynchronize());
    peer.exchange(i);
  }
  peer.end(allEqual(values, 3), 6);
}

// Gives up after some ten seconds.
__global__ void meet(volatile int* mine, volatile int* theirs, int round, int* met) {
  *theirs = round;
  __threadfence_system();
  for (const long long start = clock64(); *mine < round && clock64() - start < 20'000'000'000;) {
  }
  met[threadIndex()] += *mine >= round;
}

// The kernels of two processes wait for each other through CUDA IPC. Only rank 0 marks its steps.
void ipcWait() {
  const int steps = std::max(argument, 2);
  const Peer peer = forkPeer();
  int *mine = allocate<int>(1 << 20), *values = allocate<int>(kCount), *met = allocate<int>(kCount), *theirs;
  cudaIpcMemHandle_t handle;
  check(cudaIpcGetMemHandle(&handle, mine));
  check(cudaDeviceSynchronize());
  check(cudaIpcOpenMemHandle(reinterpret_cast<void**>(&theirs), peer.exchange(handle), cudaIpcMemLazyEnablePeerAccess));
  for (int round = 1; round <= steps; ++round) {
    if (peer.rank == 0) check(cudaProfilerStart());
    launchAdd(values, 1);
    meet<<<kCount / 256, 256>>>(mine, theirs, round, met);
    check(cudaDeviceSynchronize());
    if (peer.rank == 0) check(cudaProfilerStop());
  }
  peer.end(allEqual(values, steps) && allEqual(met, steps), 4 * steps);
}

void server() {
  int* values = allocate<int>(kCount);
  int launches = 0;
  for (const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(argument);
       std::chrono::steady_clock::now() < end; ++launches) {
    launchAdd(values, 1);
    check(cudaDeviceSynchronize());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  finish(allEqual(values, launches), launches);
}

__global__ void scramble(unsigned long long* words, size_t count, unsigned long long seed) {
  for (size_t at = threadIndex(); at < count; at += size_t{gridDim.x} * blockDim.x) {
    const unsigned long long mixed = (at + seed * count) * 0x9E3779B97F4A7C15;
    words[at] = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  }
}

// Stands in for model weights, which no snapshot can skip.
void holdRandomData(size_t gibibytes) {
  for (size_t i = 0; i < gibibytes; ++i) {
    scramble<<<4096, 256>>>(allocate<unsigned long long>(1 << 27), 1 << 27, i);
  }
  check(cudaDeviceSynchronize());
}

void weights() {
  holdRandomData(argument);
  int* values = allocate<int>(kCount);
  check(cudaProfilerStart());
  for (int i = 0; i < 3; ++i) launchAdd(values, 1);
  finish(allEqual(values, 3), 3);
}

// A free ends the window every 20 launches, with nine tenths of memory taken. It prints its time and its longest pause.
void unkind() {
  using Clock = std::chrono::steady_clock;
  holdRandomData(16);
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  allocate<char>(free - total / 10);
  int* values = allocate<int>(kCount);
  const int launches = std::max(argument, 20);
  const auto start = Clock::now();
  std::chrono::duration<double> longest{};
  check(cudaProfilerStart());
  for (int i = 1; i <= launches; ++i) {
    const auto before = Clock::now();
    launchAdd(values, 1);
    if (i % 20 == 0) check(cudaFree(allocate<int>(kCount)));
    longest = std::max<std::chrono::duration<double>>(longest, Clock::now() - before);
  }
  check(cudaProfilerStop());
  std::printf("unkind: region %.3f s, longest pause %.3f s\n",
              std::chrono::duration<double>(Clock::now() - start).count(), longest.count());
  finish(allEqual(values, launches), launches);
}

// Where the GPU cannot use ordinary host memory, this falls back on managed memory.
void systemMemory() {
  int reachable = 0;
  check(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0));
  std::vector<int> ordinary(kCount);
  int* values = ordinary.data();
  if (reachable == 0) check(cudaMallocManaged(&values, kCount * sizeof(int)));
  std::fill_n(values, kCount, 1);
  launchAdd(values, 2);
  check(cudaDeviceSynchronize());
  finish(allEqual(values, 3), 1);
}

void manyLaunches() {
  int* values = allocate<int>(kCount);
  for (int i = 0; i < argument; ++i) launchAdd(values, 1);
  const bool right = allEqual(values, argument);
  std::fflush(stdout);
  if (std::system(("grep VmHWM /proc/" + std::to_string(getpid()) + "/status").c_str()) != 0) std::exit(2);
  finish(right, argument);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases = {{"pitched", pitched},
                                                   {"surface", surface},
                                                   {"constant-variable", constantVariable},
                                                   {"graph-update", graphUpdate},
                                                   {"host-function", hostFunction},
                                                   {"device-heap", deviceHeap},
                                                   {"module-unload", moduleUnload},
                                                   {"device-reset", deviceReset},
                                                   {"two-contexts", twoContexts},
                                                   {"dependent-launch", dependentLaunch},
                                                   {"stored-pointer", storedPointer},
                                                   {"loader-thread", loaderThread},
                                                   {"abrupt-exit", abruptExit},
                                                   {"host-barrier", hostBarrier},
                                                   {"ipc-wait", ipcWait},
                                                   {"system-memory", systemMemory},
                                                   {"server", server},
                                                   {"weights", weights},
                                                   {"unkind", unkind},
                                                   {"many-launches", manyLaunches}};
  caseName = argc > 1 ? argv[1] : "";
  argument = argc > 2 ? std::atoi(argv[2]) : 0;
  if (cases.count(caseName) == 0) {
    std::fputs("usage: more_hazards CASE [NUMBER]\n", stderr);
    return 2;
  }
  cases.at(caseName)();
}
