// The fake driver's launches, fills, copies and graphs.
#include <algorithm>
#include <utility>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {

namespace {

int launch(Lock& lock, CUfunction handle, unsigned blocks, CUstream stream, void** arguments, void** extra) {
  if (handle == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  if (blocks == 0) return CUDA_ERROR_INVALID_VALUE;
  if (arguments == nullptr && extra == nullptr) {
    gpu().violations.emplace_back("a kernel was launched without its arguments");
    return CUDA_ERROR_INVALID_VALUE;
  }
  const Function& function = object_of<Function>(handle);
  if (function.module->tally == 0) return submit(lock, stream_of(stream), tool_task(function, blocks, arguments));
  return submit(lock, stream, kernel_node(handle, arguments, extra));
}

int fill(Lock& lock, CUstream stream, const CUDA_MEMSET_NODE_PARAMS& params) {
  return submit(lock, stream, Node{.type = CU_GRAPH_NODE_TYPE_MEMSET, .fill = params});
}

int copy(Lock& lock, CUstream stream, const CUDA_MEMCPY3D& box) {
  return submit(lock, stream, Node{.type = CU_GRAPH_NODE_TYPE_MEMCPY, .copy = box});
}

CUDA_MEMCPY3D rows(CUdeviceptr to, CUdeviceptr from, std::size_t width, std::size_t height = 1) {
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.srcDevice = from;
  box.dstDevice = to;
  box.WidthInBytes = box.srcPitch = box.dstPitch = width;
  box.Height = height;
  box.Depth = 1;
  return box;
}

int copy_and_wait(Lock& lock, const CUDA_MEMCPY3D& box) {
  const int result = copy(lock, nullptr, box);
  return result == CUDA_SUCCESS ? wait_for(lock, all_work_in(stream_of(nullptr))) : result;
}

// An executable graph is a copy with the nodes of its children in their place.
void flatten(const Graph& graph, Graph& into, const Node* outermost = nullptr) {
  for (const Node& node : graph.nodes) {
    if (node.child != nullptr) {
      flatten(*node.child, into, &node);
    } else {
      into.nodes.emplace_back(node).original = outermost != nullptr ? outermost : &node;
    }
  }
}

// Gives the nodes that came from `original`, or all if it is null, the work of the other graph's.
int update(CUgraphExec executable, CUgraph graph, CUgraphNode original) {
  Graph fresh;
  flatten(object_of<Graph>(graph), fresh);
  for (Node& node : object_of<Graph>(executable).nodes) {
    if (original != nullptr && node.original != &object_of<Node>(original)) continue;
    fresh.nodes.front().original = node.original;
    node = fresh.nodes.front();
    fresh.nodes.pop_front();
  }
  return CUDA_SUCCESS;
}

Node& node_in(CUgraphExec executable, CUgraphNode original) {
  return *std::ranges::find(object_of<Graph>(executable).nodes, &object_of<Node>(original), &Node::original);
}

int set_kernel(Node& node, CUfunction function, void** arguments) {
  node.kernel.func = function;
  return answer(&node.arguments, kernel_node(function, arguments, nullptr).arguments);
}

int launch_graph(Lock& lock, const Graph& graph, Stream& stream) {
  const std::optional<RangeProfilerState>& profiler = gpu().range_profiler;
  if (profiler && profiler->config.range != CUPTI_UserRange)
    gpu().violations.emplace_back("a graph was launched while each kernel is a range");
  for (const Node& node : graph.nodes) {
    if (!node.enabled) continue;
    Task task = task_of(node);
    task.graph_node = reinterpret_cast<std::uint64_t>(node.original);
    submit(lock, stream, std::move(task));
  }
  return CUDA_SUCCESS;
}

}  // namespace
}  // namespace warpscope::fake

using namespace warpscope::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): NVIDIA's names.

FAKE_CALL(cuLaunchKernel,
          (CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y, unsigned z,
           unsigned shared, CUstream stream, void** arguments, void** extra),
          (function, blocks, grid_y, grid_z, x, y, z, shared, stream, arguments, extra),
          { return launch(lock, function, blocks, stream, arguments, extra); })
FAKE_CALL(cuLaunchCooperativeKernel,
          (CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y, unsigned z,
           unsigned shared, CUstream stream, void** arguments),
          (function, blocks, grid_y, grid_z, x, y, z, shared, stream, arguments),
          { return launch(lock, function, blocks, stream, arguments, nullptr); })
FAKE_CALL(cuLaunchKernelEx, (const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra),
          (config, function, arguments, extra),
          { return launch(lock, function, config->gridDimX, config->hStream, arguments, extra); })
FAKE_CALL(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void* data), (stream, function, data),
          { return submit(lock, stream_of(stream), Task{.run = [=] { function(data); }}); })

FAKE_CALL(cuMemsetD8Async, (CUdeviceptr to, unsigned char value, size_t count, CUstream stream),
          (to, value, count, stream), {
            return fill(lock, stream, {to, 0, value, 1, count, 1});
          })
FAKE_CALL(cuMemsetD16Async, (CUdeviceptr to, unsigned short value, size_t count, CUstream stream),
          (to, value, count, stream), {
            return fill(lock, stream, {to, 0, value, 2, count, 1});
          })
FAKE_CALL(cuMemsetD32Async, (CUdeviceptr to, unsigned value, size_t count, CUstream stream), (to, value, count, stream),
          {
            return fill(lock, stream, {to, 0, value, 4, count, 1});
          })
FAKE_CALL(cuMemsetD2D8Async,
          (CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height, CUstream stream),
          (to, pitch, value, width, height, stream), {
            return fill(lock, stream, {to, pitch, value, 1, width, height});
          })
FAKE_CALL(cuMemsetD2D16Async,
          (CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height, CUstream stream),
          (to, pitch, value, width, height, stream), {
            return fill(lock, stream, {to, pitch, value, 2, width, height});
          })
FAKE_CALL(cuMemsetD2D32Async,
          (CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream),
          (to, pitch, value, width, height, stream), {
            return fill(lock, stream, {to, pitch, value, 4, width, height});
          })

FAKE_CALL(cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream), (to, from, bytes, stream),
          { return copy(lock, stream, rows(to, from, bytes)); })
FAKE_CALL(cuMemcpyHtoD_v2, (CUdeviceptr to, const void* from, size_t bytes), (to, from, bytes),
          { return copy_and_wait(lock, rows(to, reinterpret_cast<CUdeviceptr>(from), bytes)); })
FAKE_CALL(cuMemcpyDtoH_v2, (void* to, CUdeviceptr from, size_t bytes), (to, from, bytes),
          { return copy_and_wait(lock, rows(reinterpret_cast<CUdeviceptr>(to), from, bytes)); })
FAKE_CALL(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D* plane, CUstream stream), (plane, stream), {
  CUDA_MEMCPY3D box = rows(plane->dstDevice, plane->srcDevice, plane->WidthInBytes, plane->Height);
  box.srcPitch = plane->srcPitch;
  box.dstPitch = plane->dstPitch;
  return copy(lock, stream, box);
})
FAKE_CALL(cuMemcpy3D_v2, (const CUDA_MEMCPY3D* box), (box), { return copy_and_wait(lock, *box); })
FAKE_CALL(cuMemcpy3DAsync_v2, (const CUDA_MEMCPY3D* box, CUstream stream), (box, stream),
          { return copy(lock, stream, *box); })

FAKE_CALL(cuStreamBeginCapture_v2, (CUstream stream, CUstreamCaptureMode mode), (stream, mode),
          { return answer(&stream_of(stream).capture, &gpu().graphs.emplace_back()); })
FAKE_CALL(cuStreamEndCapture, (CUstream stream, CUgraph* graph), (stream, graph),
          { return hand_out(graph, *std::exchange(stream_of(stream).capture, nullptr)); })
FAKE_DRIVER(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus* status), {
  return answer(status,
                stream_of(stream).capture != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
})

// Adds a child graph, or a node of any other kind that does nothing.
FAKE_DRIVER(cuGraphAddNode,
            (CUgraphNode * node, CUgraph graph, const CUgraphNode*, const CUgraphEdgeData*, size_t,
             CUgraphNodeParams* params),
            {
              Node& added = object_of<Graph>(graph).nodes.emplace_back(Node{params->type});
              if (params->type == CU_GRAPH_NODE_TYPE_GRAPH) added.child = &object_of<Graph>(params->graph.graph);
              return hand_out(node, added);
            })
FAKE_DRIVER(cuGraphGetNodes, (CUgraph graph, CUgraphNode* nodes, size_t* count), {
  std::deque<Node>& all = object_of<Graph>(graph).nodes;
  for (std::size_t at = 0; nodes != nullptr && at < all.size(); ++at) hand_out(&nodes[at], all[at]);
  return answer(count, all.size());
})
FAKE_DRIVER(cuGraphGetEdges, (CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData*, size_t* count), {
  std::deque<Node>& all = object_of<Graph>(graph).nodes;
  for (std::size_t at = 0; from != nullptr && at + 1 < all.size(); ++at) {
    hand_out(&from[at], all[at]);
    hand_out(&to[at], all[at + 1]);
  }
  return answer(count, all.size() - 1);
})
FAKE_DRIVER(cuGraphNodeGetType, (CUgraphNode node, CUgraphNodeType* type),
            { return answer(type, object_of<Node>(node).type); })
FAKE_DRIVER(cuGraphKernelNodeGetAttribute, (CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue* value),
            { return answer(value, CUkernelNodeAttrValue{}); })
FAKE_DRIVER(cuGraphKernelNodeGetParams, (CUgraphNode handle, CUDA_KERNEL_NODE_PARAMS* params), {
  Node& node = object_of<Node>(handle);
  for (std::size_t at = 0; at < node.arguments.size(); ++at) node.argument_addresses.at(at) = &node.arguments.at(at);
  *params = node.kernel;
  return answer(&params->kernelParams, node.argument_addresses.data());
})
FAKE_DRIVER(cuGraphMemcpyNodeGetParams, (CUgraphNode node, CUDA_MEMCPY3D* params),
            { return answer(params, object_of<Node>(node).copy); })
FAKE_DRIVER(cuGraphMemsetNodeGetParams, (CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* params),
            { return answer(params, object_of<Node>(node).fill); })
FAKE_DRIVER(cuGraphMemAllocNodeGetParams, (CUgraphNode, CUDA_MEM_ALLOC_NODE_PARAMS* params),
            { return answer(params, CUDA_MEM_ALLOC_NODE_PARAMS{}); })
FAKE_DRIVER(cuGraphChildGraphNodeGetGraph, (CUgraphNode node, CUgraph* graph),
            { return hand_out(graph, *object_of<Node>(node).child); })

FAKE_CALL(cuGraphInstantiateWithFlags, (CUgraphExec * executable, CUgraph graph, unsigned long long flags),
          (executable, graph, flags), {
            Graph& flat = gpu().graphs.emplace_back();
            flatten(object_of<Graph>(graph), flat);
            return hand_out(executable, flat);
          })
FAKE_CALL(cuGraphExecDestroy, (CUgraphExec executable), (executable), { return CUDA_SUCCESS; })
FAKE_CALL(cuGraphLaunch, (CUgraphExec executable, CUstream stream), (executable, stream),
          { return launch_graph(lock, object_of<Graph>(executable), stream_of(stream)); })
FAKE_CALL(cuGraphExecUpdate_v2, (CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* result),
          (executable, graph, result), { return update(executable, graph, nullptr); })
FAKE_CALL(cuGraphExecChildGraphNodeSetParams, (CUgraphExec executable, CUgraphNode node, CUgraph graph),
          (executable, node, graph), { return update(executable, graph, node); })
FAKE_CALL(cuGraphExecKernelNodeSetParams_v2,
          (CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* params), (executable, node, params),
          { return set_kernel(node_in(executable, node), params->func, params->kernelParams); })
FAKE_CALL(cuGraphExecMemcpyNodeSetParams,
          (CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* params, CUcontext context),
          (executable, node, params, context), { return answer(&node_in(executable, node).copy, *params); })
FAKE_CALL(cuGraphExecMemsetNodeSetParams,
          (CUgraphExec executable, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* params, CUcontext context),
          (executable, node, params, context), { return answer(&node_in(executable, node).fill, *params); })
FAKE_CALL(cuGraphExecNodeSetParams, (CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* params),
          (executable, node, params), {
            Node& edited = node_in(executable, node);
            if (params->type == CU_GRAPH_NODE_TYPE_KERNEL)
              return set_kernel(edited, params->kernel.func, params->kernel.kernelParams);
            return answer(&edited.fill.value, params->memset.value);
          })
FAKE_CALL(cuGraphNodeSetEnabled, (CUgraphExec executable, CUgraphNode node, unsigned enabled),
          (executable, node, enabled), { return answer(&node_in(executable, node).enabled, enabled != 0); })

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
