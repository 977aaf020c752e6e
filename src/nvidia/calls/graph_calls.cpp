// The driver calls that instantiate, update and launch graphs.
#include <cstring>

#include "nvidia/calls/call_table.h"
#include "nvidia/calls/work_reader.h"

namespace warpscope::nvidia {
namespace {

using Node = GraphRegistry::Node;

// Every call that edits an executable graph begins with these parameters.
template <class Value>
struct Edit {
  CUgraphExec executable;
  CUgraphNode node;
  Value value;
};

template <class Value, auto kChange>
CallRule edits_node() {
  return {CallRole::kChange, nullptr, [](Program& program, const Call& call) {
            const auto& edit = call.params<Edit<Value>>();
            program.graphs.edit(edit.executable, edit.node,
                                [&](Node& node) { kChange(program, call.context(), node, edit.value); });
          }};
}

// The node keeps its launch attributes.
void set_kernel(Program& program, CUcontext context, Node& node, const CUDA_KERNEL_NODE_PARAMS* params) {
  const auto* before = node.work ? std::get_if<KernelWork>(&*node.work) : nullptr;
  if (before == nullptr) throw Error("a node changed its kind");
  std::vector<CUlaunchAttribute> attributes(before->attributes.size() / sizeof(CUlaunchAttribute));
  if (!attributes.empty()) std::memcpy(attributes.data(), before->attributes.data(), before->attributes.size());
  node.work = read_kernel_node(program, context, *params, attributes);
}

// Each version of the kernel parameters begins like the one before.
template <class Params>
void set_kernel_from(Program& program, CUcontext context, Node& node, const Params* params) {
  CUDA_KERNEL_NODE_PARAMS current{};
  std::memcpy(&current, params, std::min(sizeof current, sizeof(Params)));
  set_kernel(program, context, node, &current);
}

void set_copy(Program& program, CUcontext /*context*/, Node& node, const CUDA_MEMCPY3D* params) {
  node.work = read_copy(program.process.memory, *params);
}

void set_fill(Program& /*program*/, CUcontext /*context*/, Node& node, const CUDA_MEMSET_NODE_PARAMS* params) {
  node.work = read_fill_node(*params);
}

void set_enabled(Program& /*program*/, CUcontext /*context*/, Node& node, unsigned enabled) {
  node.enabled = enabled != 0;
}

void set_any(Program& program, CUcontext context, Node& node, const CUgraphNodeParams* params) {
  if (params->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    set_kernel_from(program, context, node, &params->kernel);
  } else if (params->type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    set_copy(program, context, node, &params->memcpy.copyParams);
  } else if (params->type == CU_GRAPH_NODE_TYPE_MEMSET) {
    const auto& fill = params->memset;
    node.work = FillWork{fill.dst, fill.pitch, fill.width, fill.height, fill.value, fill.elementSize};
  } else if (params->type != CU_GRAPH_NODE_TYPE_HOST) {
    throw Error("a node of another kind changed");
  }
}

void instantiated(Program& program, const Call& call) {
  const auto& params = call.params<cuGraphInstantiateWithFlags_params>();
  program.graphs.instantiated(program, call.context(), *params.phGraphExec, params.hGraph);
}

void updated(Program& program, const Call& call) {
  const auto& params = call.params<cuGraphExecUpdate_v2_params>();
  program.graphs.updated(program, call.context(), params.hGraphExec, params.hGraph);
}

void child_updated(Program& program, const Call& call) {
  const auto& edit = call.params<Edit<CUgraph>>();
  program.graphs.updated(program, call.context(), edit.executable, edit.value, edit.node);
}

// Uploading a graph maps the memory of its allocation nodes, as its first launch otherwise does.
void before_upload(Program& program, const Call& call) {
  if (const std::uint64_t bytes = program.graphs.bytes_allocated_by(call.params<CUgraphExec>()); bytes > 0)
    make_room(program, call, bytes);
}

// It may upload the graph too, whose needs are not known yet.
void before_instantiating_with_params(Program& program, const Call& call) {
  const CUDA_GRAPH_INSTANTIATE_PARAMS* params = call.params<cuGraphInstantiateWithParams_params>().instantiateParams;
  if (params != nullptr && (params->flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD) != 0)
    make_room(program, call, std::nullopt);
}

WorkCall launch_graph(Program& program, const Call& call) {
  const auto& params = call.params<cuGraphLaunch_params>();
  return {call.stream(params.hStream),
          [&](CudaDevice&, Submission& into) { program.graphs.describe(params.hGraph, into); }};
}

}  // namespace

void add_graph_calls(CallRules& rules) {
  add_rule(rules, {"cuGraphInstantiate", "cuGraphInstantiate_v2", "cuGraphInstantiateWithFlags"},
           {.role = CallRole::kChange, .exit = instantiated});
  rules["cuGraphInstantiateWithParams"] = {CallRole::kChange, before_instantiating_with_params, instantiated};
  rules["cuGraphUpload"] = {CallRole::kChange, before_upload};
  add_rule(rules, {"cuGraphExecUpdate", "cuGraphExecUpdate_v2"}, {.role = CallRole::kChange, .exit = updated});
  rules["cuGraphExecChildGraphNodeSetParams"] = {.role = CallRole::kChange, .exit = child_updated};
  using FirstKernelParams = CUDA_KERNEL_NODE_PARAMS_v1;
  rules["cuGraphExecKernelNodeSetParams"] = edits_node<const FirstKernelParams*, set_kernel_from<FirstKernelParams>>();
  rules["cuGraphExecKernelNodeSetParams_v2"] = edits_node<const CUDA_KERNEL_NODE_PARAMS*, set_kernel>();
  rules["cuGraphExecMemcpyNodeSetParams"] = edits_node<const CUDA_MEMCPY3D*, set_copy>();
  rules["cuGraphExecMemsetNodeSetParams"] = edits_node<const CUDA_MEMSET_NODE_PARAMS*, set_fill>();
  rules["cuGraphExecNodeSetParams"] = edits_node<const CUgraphNodeParams*, set_any>();
  rules["cuGraphNodeSetEnabled"] = edits_node<unsigned, set_enabled>();
  rules["cuGraphExecDestroy"] = {CallRole::kNoted, [](Program& program, const Call& call) {
                                   program.graphs.destroyed(call.params<CUgraphExec>());
                                 }};
  rules["cuGraphLaunch"] = {.role = CallRole::kWork, .read_work = launch_graph};
}

}  // namespace warpscope::nvidia
