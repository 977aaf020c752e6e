// The scripted programs. Each gives the same outcome on every run, whatever the order of its threads.
#include <pthread.h>

#include <atomic>
#include <cstring>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>

#include "fakes/script.h"

namespace warpscope::fake {
namespace {

using namespace std::chrono_literals;

void plain(Script& script) {
  const CUdeviceptr first = script.buffer(10);
  const CUdeviceptr second = script.buffer(20);
  script.launch("mix", first, second);
  script.launch("mix", second, first);
  script.expect(cuCtxSynchronize());
  script.read("first", first);
  script.read("second", second);
}

// The second launch finds its results there already. The last one's vary.
void repeats_itself(Script& script) {
  const CUdeviceptr from = script.buffer(10);
  const CUdeviceptr to = script.buffer(20);
  script.launch("duplicate", to, from);
  script.launch("duplicate", to, from);
  script.launch("count", from, from);
  script.launch("racing", from, from);
  script.read("to", to);
  script.read("from", from);
}

// Each kind of work that a window records, with launches that depend on it.
void transfers(Script& script) {
  const CUdeviceptr first = script.buffer(10);
  const CUdeviceptr second = script.buffer(20);
  script.launch("mix", first, second);
  script.upload(second, 30);
  script.launch("mix", second, first);
  script.expect(cuMemsetD8Async(first, 7, 8, nullptr));
  script.launch("other", first, second);
  script.expect(cuMemcpyAsync(second, first, kBufferBytes, nullptr));
  script.launch("mix", second, first);
  const CUdeviceptr late = script.buffer(40);
  script.launch("count", late, first);
  script.launch("mix", late, second);
  script.read("late", late);
  script.read("first", first);
}

void pinned(Script& script) {
  void* start = nullptr;
  script.expect(cuMemHostAlloc(&start, kBufferBytes, CU_MEMHOSTALLOC_DEVICEMAP));
  const auto host = reinterpret_cast<CUdeviceptr>(start);
  const CUdeviceptr device = script.buffer(10);
  on_host(host).fill(5);
  script.launch("mix", host, device);
  script.expect(cuCtxSynchronize());
  ++on_host(host)[0];
  script.launch("mix", device, host);
  script.read("device", device);
  script.keep("host", on_host(host));
}

void memory_kinds(Script& script) {
  const CUdeviceptr source = script.buffer(1);
  const auto use = [&](const std::string& label, CUdeviceptr address) {
    script.upload(address, 50);
    script.launch("mix", address, source);
    script.read(label, address);
  };
  CUdeviceptr address = 0;
  std::size_t bytes = 0;

  script.expect(cuMemAllocPitch(&address, &bytes, kBufferBytes, 2, 8));
  use("pitched", address);
  script.expect(cuMemsetD2D16Async(address, bytes, 9, 4, 2, nullptr));
  CUDA_MEMCPY2D plane{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                      .srcDevice = source,
                      .srcPitch = 16,
                      .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                      .dstDevice = address + 4,
                      .dstPitch = bytes,
                      .WidthInBytes = 8,
                      .Height = 2};
  script.expect(cuMemcpy2DAsync(&plane, nullptr));
  script.launch("mix", address + bytes, source);
  script.read("second row", address + bytes);
  script.expect(cuMemFree(address));

  script.expect(cuMemAllocAsync(&address, kBufferBytes, nullptr));
  use("pool", address);
  script.expect(cuMemFreeAsync(address, nullptr));

  script.expect(cuMemAllocManaged(&address, kBufferBytes, CU_MEM_ATTACH_GLOBAL));
  use("managed", address);
  script.expect(cuMemFree(address));

  // Only a pointer in device memory leads to this one.
  void* start = nullptr;
  script.expect(cuMemAllocHost(&start, kBufferBytes));
  const CUdeviceptr pointers = script.buffer(reinterpret_cast<CUdeviceptr>(start));
  script.launch("follow", source, pointers);
  script.read("behind a pointer", reinterpret_cast<CUdeviceptr>(start));
  script.expect(cuMemFree(pointers));
  script.expect(cuMemFreeHost(start));

  const auto registered = std::make_unique<Buffer>();
  script.expect(cuMemHostRegister(registered->data(), kBufferBytes, CU_MEMHOSTREGISTER_DEVICEMAP));
  script.expect(cuMemHostGetDevicePointer(&address, registered->data(), 0));
  use("registered", address);
  script.expect(cuMemHostUnregister(registered->data()));

  CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle physical = 0;
  script.expect(cuMemCreate(&physical, kBufferBytes, &properties, 0));
  script.expect(cuMemAddressReserve(&address, kBufferBytes, 0, 0, 0));
  script.expect(cuMemMap(address, kBufferBytes, 0, physical, 0));
  script.expect(cuMemSetAccess(address, kBufferBytes, &access, 1));
  use("virtual", address);
  script.expect(cuMemUnmap(address, kBufferBytes));

  CUDA_RESOURCE_DESC resource{};
  const CUDA_ARRAY3D_DESCRIPTOR shape{kBufferBytes, 0, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  script.expect(cuArray3DCreate(&resource.res.array.hArray, &shape));
  script.expect(cuSurfObjectCreate(&address, &resource));
  script.launch("mix", address, source);
  script.launch("mix", source, address);
  script.expect(cuSurfObjectDestroy(address));
  script.expect(cuArrayDestroy(resource.res.array.hArray));

  script.expect(cuModuleGetGlobal(&address, &bytes, script.module(), "tally"));
  script.expect(cuMemsetD32Async(address, 4, 2, nullptr));
  script.launch("count", source, source);
  script.expect(cuMemGetInfo(&bytes, &bytes));
  script.read("source", source);
}

void shared_memory(Script& script) {
  const CUdeviceptr own = script.buffer(1);
  const CUdeviceptr exported = script.buffer(2);
  CUipcMemHandle handle{};
  CUdeviceptr imported = 0;
  script.launch("mix", exported, own);
  script.expect(cuIpcGetMemHandle(&handle, exported));
  script.expect(cuIpcOpenMemHandle(&imported, handle, 0));
  script.launch("other", exported, own);
  script.launch("other", imported, own);
  script.launch("mix", own, own);

  CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle physical = 0;
  CUdeviceptr mapped = 0;
  int descriptor = 0;
  script.expect(cuMemCreate(&physical, kBufferBytes, &properties, 0));
  script.expect(cuMemAddressReserve(&mapped, kBufferBytes, 0, 0, 0));
  script.expect(cuMemMap(mapped, kBufferBytes, 0, physical, 0));
  script.expect(cuMemSetAccess(mapped, kBufferBytes, &access, 1));
  script.expect(cuMemExportToShareableHandle(&descriptor, physical, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  script.launch("other", mapped, exported);
  script.read("mapped", mapped);
  script.read("own", own);
}

void launch_kinds(Script& script) {
  std::array<std::uint64_t, 3> values = {script.buffer(1), script.buffer(2), 0};
  std::array<void*, 3> arguments = {values.data(), &values[1], &values[2]};
  CUfunction mix = script.function("mix");

  script.expect(cuLaunchCooperativeKernel(mix, 1, 1, 1, kWords, 1, 1, 0, nullptr, arguments.data()));
  script.ran("mix");

  std::size_t bytes = sizeof values;
  std::array<void*, 5> packed = {CU_LAUNCH_PARAM_BUFFER_POINTER, values.data(), CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                                 CU_LAUNCH_PARAM_END};
  CUlaunchAttribute cluster{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {2, 1, 1};
  const CUlaunchConfig config{2, 1, 1, kWords, 1, 1, 0, nullptr, &cluster, 1};
  script.expect(cuLaunchKernelEx(&config, mix, nullptr, packed.data()));
  script.ran("mix");

  // The driver refuses these two, so they get no row.
  cuLaunchKernel(mix, 0, 1, 1, kWords, 1, 1, 0, nullptr, arguments.data(), nullptr);
  cuLaunchKernel(nullptr, 1, 1, 1, kWords, 1, 1, 0, nullptr, arguments.data(), nullptr);

  script.expect(cuFuncSetAttribute(mix, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 50));
  script.launch("mix", values[0], values[1]);
  script.expect(cuLaunchHostFunc(
      nullptr, [](void*) {}, nullptr));
  script.launch("mix", values[1], values[0]);
  script.expect(cuModuleUnload(script.module()));
  script.load_kernels();
  script.launch("count", values[0], values[1]);
  script.read("first", values[0]);
  script.read("second", values[1]);
}

// More launches than a window holds, with a long run of `other` among them.
void many_launches(Script& script) {
  const CUdeviceptr first = script.buffer(1);
  const CUdeviceptr second = script.buffer(2);
  for (int index = 0; index < 450; ++index) script.launch(index >= 20 && index < 60 ? "other" : "mix", first, second);
  script.read("first", first);
}

void threads(Script& script) {
  const auto worker = [](std::uint64_t number) {
    return [number](Script& own) {
      CUstream stream = own.stream();
      const CUdeviceptr first = own.buffer(100 * number);
      const CUdeviceptr second = own.buffer(7);
      for (int round = 0; round < 3; ++round) {
        own.launch("mix", first, second, stream);
        own.expect(cuStreamSynchronize(stream));
      }
      own.read("thread " + std::to_string(number), first);
      own.expect(cuMemFree(second));
    };
  };
  script.in_parallel({worker(1), worker(2), worker(3)});
}

void busy_kernels(Script& script) {
  const CUdeviceptr first = script.buffer(1);
  const CUdeviceptr second = script.buffer(2);
  script.launch("busy", first, second, nullptr, 10);
  script.launch("mix", second, first);
  script.launch("busy", second, first, nullptr, 5);
  script.read("second", second);
}

// The first kernel cannot end until the second, on another stream, has run.
void waits_for_kernel(Script& script) {
  CUstream waiting = script.stream();
  CUstream releasing = script.stream();
  const CUdeviceptr result = script.buffer(1);
  const CUdeviceptr flag = script.buffer(0);
  script.launch("wait_for", result, flag, waiting);
  script.launch("release", flag, flag, releasing);
  script.expect(cuCtxSynchronize());
  script.launch("mix", result, flag);
  script.read("result", result);
}

// The kernel cannot end until the thread that launched it has gone on.
void waits_for_host(Script& script) {
  void* start = nullptr;
  script.expect(cuMemHostAlloc(&start, kBufferBytes, CU_MEMHOSTALLOC_DEVICEMAP));
  const auto flag = reinterpret_cast<CUdeviceptr>(start);
  const CUdeviceptr result = script.buffer(1);
  const CUdeviceptr other = script.buffer(2);
  script.launch("wait_for", result, flag);
  script.launch("other", other, other, script.stream());
  std::atomic_ref(on_host(flag)[0]).store(1);
  script.expect(cuCtxSynchronize());
  script.launch("mix", result, other);
  script.read("result", result);
}

CUgraph capture(Script& script, CUstream stream, const std::function<void()>& body) {
  CUgraph graph = nullptr;
  script.expect(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  body();
  script.expect(cuStreamEndCapture(stream, &graph));
  return graph;
}

CUgraphExec instantiate(Script& script, CUgraph graph) {
  CUgraphExec executable = nullptr;
  script.expect(cuGraphInstantiateWithFlags(&executable, graph, 0));
  return executable;
}

void stream_capture(Script& script) {
  CUstream captured = script.stream();
  const CUdeviceptr first = script.buffer(1);
  const CUdeviceptr second = script.buffer(2);
  script.launch("mix", first, second);
  CUgraph graph = capture(script, captured, [&] {
    script.enqueue("mix", second, first, captured);
    script.launch("other", first, second);
    script.expect(cuMemsetD32Async(first, 3, 2, captured));
    script.enqueue("mix", first, second, captured);
  });
  script.expect(cuGraphLaunch(instantiate(script, graph), nullptr));
  script.ran("mix");
  script.ran("mix");
  script.launch("mix", second, first);
  script.read("second", second);
}

void graph_edits(Script& script) {
  CUstream captured = script.stream();
  const CUdeviceptr first = script.buffer(1);
  const CUdeviceptr second = script.buffer(2);
  const auto record = [&](CUdeviceptr to, CUdeviceptr from) {
    return capture(script, captured, [&] {
      script.expect(cuMemsetD32Async(from, 3, 2, captured));
      script.expect(cuMemcpyAsync(to, from, 4, captured));
      script.enqueue("mix", to, from, captured);
    });
  };
  const auto run = [&](CUgraphExec executable, int kernels) {
    script.expect(cuGraphLaunch(executable, nullptr));
    for (int kernel = 0; kernel < kernels; ++kernel) script.ran("mix");
  };
  const auto add_node = [&](CUgraph graph, CUgraphNodeType type, CUgraph child = nullptr) {
    CUgraphNodeParams params{type};
    params.graph.graph = child;
    CUgraphNode node = nullptr;
    script.expect(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    return node;
  };

  CUgraph graph = record(first, second);
  std::array<CUgraphNode, 3> nodes{};
  std::size_t count = nodes.size();
  script.expect(cuGraphGetNodes(graph, nodes.data(), &count));
  CUgraphExec executable = instantiate(script, graph);
  run(executable, 1);
  script.expect(cuGraphExecUpdate(executable, record(second, first), nullptr));
  run(executable, 1);

  CUDA_MEMSET_NODE_PARAMS fill{};
  CUDA_MEMCPY3D copy{};
  CUDA_KERNEL_NODE_PARAMS kernel{};
  script.expect(cuGraphMemsetNodeGetParams(nodes[0], &fill));
  script.expect(cuGraphMemcpyNodeGetParams(nodes[1], &copy));
  script.expect(cuGraphKernelNodeGetParams(nodes[2], &kernel));
  script.expect(cuGraphExecMemsetNodeSetParams(executable, nodes[0], &fill, script.context()));
  script.expect(cuGraphExecMemcpyNodeSetParams(executable, nodes[1], &copy, script.context()));
  script.expect(cuGraphExecKernelNodeSetParams(executable, nodes[2], &kernel));
  run(executable, 1);

  CUgraphNodeParams edit{CU_GRAPH_NODE_TYPE_MEMSET};
  edit.memset = {fill.dst, fill.pitch, 99, fill.elementSize, fill.width, fill.height};
  script.expect(cuGraphExecNodeSetParams(executable, nodes[0], &edit));
  run(executable, 1);
  script.expect(cuGraphNodeSetEnabled(executable, nodes[2], 0));
  run(executable, 0);
  script.expect(cuGraphExecDestroy(executable));

  CUgraphNode child = add_node(graph, CU_GRAPH_NODE_TYPE_GRAPH, record(first, second));
  add_node(graph, CU_GRAPH_NODE_TYPE_HOST);
  add_node(graph, CU_GRAPH_NODE_TYPE_EMPTY);
  executable = instantiate(script, graph);
  script.expect(cuGraphExecChildGraphNodeSetParams(executable, child, record(second, first)));
  run(executable, 2);
  script.read("first", first);
  script.read("second", second);
}

// Graphs that cannot be replayed: one allocates, and what the other runs is decided on the GPU.
void opaque_graphs(Script& script) {
  CUstream captured = script.stream();
  const CUdeviceptr first = script.buffer(1);
  for (const CUgraphNodeType type : {CU_GRAPH_NODE_TYPE_MEM_ALLOC, CU_GRAPH_NODE_TYPE_CONDITIONAL}) {
    CUgraph graph = capture(script, captured, [&] { script.enqueue("other", first, first, captured); });
    CUgraphNodeParams params{type};
    CUgraphNode node = nullptr;
    script.expect(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    script.expect(cuGraphLaunch(instantiate(script, graph), nullptr));
    script.ran("other");
  }
  script.launch("mix", first, first);
  script.read("first", first);
}

void device_reset(Script& script) {
  plain(script);
  script.launch("mix", script.buffer(3), script.buffer(4));
  script.expect(cuDevicePrimaryCtxReset(0));
  script.open(Script::ContextKind::kPrimary);
  plain(script);
}

// A library takes the primary context and gives it back, which does not destroy it.
void borrowed_context(Script& script) {
  plain(script);
  CUcontext borrowed = nullptr;
  script.expect(cuDevicePrimaryCtxRetain(&borrowed, 0));
  script.expect(cuDevicePrimaryCtxRelease(0));
  plain(script);
}

// Threads destroy their contexts at about the same time. The others begin while the first is still in the driver.
void contexts_end_together(Script& script) {
  std::mutex mutex;
  std::set<CUcontext> contexts;
  std::latch launched(3);
  const auto worker = [&](std::uint64_t number) {
    return [&, number](Script& own) {
      const CUdeviceptr data = own.buffer(number);
      own.launch("mix", data, data);
      own.read("thread " + std::to_string(number), data);
      std::unique_lock lock(mutex);
      contexts.insert(own.context());
      lock.unlock();
      launched.arrive_and_wait();
      if (own.context() != *contexts.begin()) std::this_thread::sleep_for(5ms);
      own.expect(cuCtxDestroy(own.context()));
    };
  };
  script.in_parallel({worker(1), worker(2), worker(3)}, Script::ContextKind::kOwn);
}

// Under a limit on threads or memory, as in a container, no new thread can be started.
void thread_limit(Script& script) {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, std::size_t{1} << 60U);
  pthread_setattr_default_np(&impossible);
  const CUdeviceptr first = script.buffer(1);
  script.launch("mix", first, first);
  script.launch("other", first, first);
  script.expect(cuCtxSynchronize());
  script.read("first", first);
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&impossible);
}

// Needs nearly all of the GPU's memory after a snapshot has taken some.
void fills_the_gpu(Script& script) {
  constexpr std::uint64_t kCapacity = std::uint64_t{256} << 20;
  set_device_capacity(kCapacity);
  transfers(script);
  CUdeviceptr rest = 0;
  script.expect(cuMemAlloc(&rest, kCapacity - (1 << 20)));
  script.expect(cuMemFree(rest));
  plain(script);
}

}  // namespace

const std::map<std::string, Program>& programs() {
  static const std::map<std::string, Program> kPrograms = [] {
    std::map<std::string, Program> all = {{"plain", plain},
                                          {"transfers", transfers},
                                          {"repeats_itself", repeats_itself},
                                          {"pinned", pinned},
                                          {"memory_kinds", memory_kinds},
                                          {"shared_memory", shared_memory},
                                          {"launch_kinds", launch_kinds},
                                          {"many_launches", many_launches},
                                          {"threads", threads},
                                          {"busy_kernels", busy_kernels},
                                          {"waits_for_kernel", waits_for_kernel},
                                          {"waits_for_host", waits_for_host},
                                          {"stream_capture", stream_capture},
                                          {"graph_edits", graph_edits},
                                          {"opaque_graphs", opaque_graphs},
                                          {"device_reset", device_reset},
                                          {"borrowed_context", borrowed_context},
                                          {"contexts_end_together", contexts_end_together},
                                          {"thread_limit", thread_limit},
                                          {"fills_the_gpu", fills_the_gpu}};
    all.merge(delicate_programs());
    return all;
  }();
  return kPrograms;
}

}  // namespace warpscope::fake
