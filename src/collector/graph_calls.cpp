// The driver calls that instantiate, update and launch graphs.
#include <cstring>

#include "collector/call_table.h"
#include "collector/work_reader.h"

namespace warpscope::collector {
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
  return {Role::kChange, nullptr, [](Session& session, const Call& call) {
            const auto& edit = call.params<Edit<Value>>();
            session.graphs.edit(edit.executable, edit.node,
                                [&](Node& node) { kChange(session, call.data.context, node, edit.value); });
          }};
}

// The node keeps its launch attributes.
void set_kernel(Session& session, CUcontext context, Node& node, const CUDA_KERNEL_NODE_PARAMS* params) {
  const auto* before = node.work ? std::get_if<KernelWork>(&*node.work) : nullptr;
  if (before == nullptr) throw Error("a node changed its kind");
  std::vector<CUlaunchAttribute> attributes(before->attributes.size() / sizeof(CUlaunchAttribute));
  if (!attributes.empty()) std::memcpy(attributes.data(), before->attributes.data(), before->attributes.size());
  node.work = read_kernel_node(session, context, *params, attributes);
}

// Each version of the kernel parameters begins like the one before.
template <class Params>
void set_kernel_from(Session& session, CUcontext context, Node& node, const Params* params) {
  CUDA_KERNEL_NODE_PARAMS current{};
  std::memcpy(&current, params, std::min(sizeof current, sizeof(Params)));
  set_kernel(session, context, node, &current);
}

void set_copy(Session& session, CUcontext /*context*/, Node& node, const CUDA_MEMCPY3D* params) {
  node.work = read_copy(session.memory, *params);
}

void set_fill(Session& /*session*/, CUcontext /*context*/, Node& node, const CUDA_MEMSET_NODE_PARAMS* params) {
  node.work = read_fill_node(*params);
}

void set_enabled(Session& /*session*/, CUcontext /*context*/, Node& node, unsigned enabled) {
  node.enabled = enabled != 0;
}

void set_any(Session& session, CUcontext context, Node& node, const CUgraphNodeParams* params) {
  if (params->type == CU_GRAPH_NODE_TYPE_KERNEL) return set_kernel_from(session, context, node, &params->kernel);
  if (params->type == CU_GRAPH_NODE_TYPE_MEMCPY) return set_copy(session, context, node, &params->memcpy.copyParams);
  if (params->type == CU_GRAPH_NODE_TYPE_HOST) return;
  if (params->type != CU_GRAPH_NODE_TYPE_MEMSET) throw Error("a node of another kind changed");
  const auto& fill = params->memset;
  node.work = FillWork{fill.dst, fill.pitch, fill.width, fill.height, fill.value, fill.elementSize};
}

Request launch_graph(Session& session, const Call& call) {
  const auto& params = call.params<cuGraphLaunch_params>();
  return {call.stream(params.hStream),
          [&](nvidia::CudaDevice&, Submission& into) { session.graphs.describe(params.hGraph, into); }};
}

}  // namespace

void add_graph_calls(CallRules& rules) {
  for (const char* name :
       {"cuGraphInstantiate", "cuGraphInstantiate_v2", "cuGraphInstantiateWithFlags", "cuGraphInstantiateWithParams"}) {
    rules[name] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                     const auto& params = call.params<cuGraphInstantiateWithFlags_params>();
                     session.graphs.instantiated(session, call.data.context, *params.phGraphExec, params.hGraph);
                   }};
  }
  for (const char* name : {"cuGraphExecUpdate", "cuGraphExecUpdate_v2"}) {
    rules[name] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                     const auto& params = call.params<cuGraphExecUpdate_v2_params>();
                     session.graphs.updated(session, call.data.context, params.hGraphExec, params.hGraph);
                   }};
  }
  rules["cuGraphExecChildGraphNodeSetParams"] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                                                   const auto& edit = call.params<Edit<CUgraph>>();
                                                   session.graphs.updated(session, call.data.context, edit.executable,
                                                                          edit.value, edit.node);
                                                 }};
  using FirstKernelParams = CUDA_KERNEL_NODE_PARAMS_v1;
  rules["cuGraphExecKernelNodeSetParams"] = edits_node<const FirstKernelParams*, set_kernel_from<FirstKernelParams>>();
  rules["cuGraphExecKernelNodeSetParams_v2"] = edits_node<const CUDA_KERNEL_NODE_PARAMS*, set_kernel>();
  rules["cuGraphExecMemcpyNodeSetParams"] = edits_node<const CUDA_MEMCPY3D*, set_copy>();
  rules["cuGraphExecMemsetNodeSetParams"] = edits_node<const CUDA_MEMSET_NODE_PARAMS*, set_fill>();
  rules["cuGraphExecNodeSetParams"] = edits_node<const CUgraphNodeParams*, set_any>();
  rules["cuGraphNodeSetEnabled"] = edits_node<unsigned, set_enabled>();
  rules["cuGraphExecDestroy"] = {
      Role::kNoted, [](Session& session, const Call& call) { session.graphs.destroyed(call.params<CUgraphExec>()); }};
  rules["cuGraphLaunch"] = {.role = Role::kWork, .request = launch_graph};
}

}  // namespace warpscope::collector
