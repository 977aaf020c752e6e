#include "nvidia/calls/graph_registry.h"

#include <algorithm>
#include <queue>

#include "nvidia/calls/program.h"
#include "nvidia/calls/work_reader.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {
namespace {

constexpr const char* kReading = "read a graph";

Reason hazard_of(const char* what) {
  return {ReasonCode::kGraphNotReplayable,
          std::string("its graph ") + what + ", which cannot be replayed; --replay-mode app-range measures it"};
}

MeasurementError unknown_content() { return MeasurementError(because(ReasonCode::kOpaqueGraph)); }

// Ties go to the node that was added first, which for a captured graph is the order of the program's calls.
std::vector<CUgraphNode> in_dependency_order(CUgraph graph) {
  std::size_t count = 0;
  check(driver().cuGraphGetNodes(graph, nullptr, &count), kReading);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) check(driver().cuGraphGetNodes(graph, nodes.data(), &count), kReading);
  check(driver().cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count), kReading);
  std::vector<CUgraphNode> from(count);
  std::vector<CUgraphNode> to(count);
  std::vector<CUgraphEdgeData> kinds(count);
  if (count > 0) check(driver().cuGraphGetEdges(graph, from.data(), to.data(), kinds.data(), &count), kReading);

  std::unordered_map<CUgraphNode, std::size_t> index_of;
  for (CUgraphNode node : nodes) index_of.emplace(node, index_of.size());
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> waits_for(nodes.size());
  for (std::size_t edge = 0; edge < count; ++edge) {
    dependents[index_of.at(from[edge])].push_back(index_of.at(to[edge]));
    ++waits_for[index_of.at(to[edge])];
  }
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (waits_for[index] == 0) ready.push(index);
  }
  std::vector<CUgraphNode> ordered;
  while (!ready.empty()) {
    const std::size_t index = ready.top();
    ready.pop();
    ordered.push_back(nodes[index]);
    for (const std::size_t dependent : dependents[index]) {
      if (--waits_for[dependent] == 0) ready.push(dependent);
    }
  }
  return ordered;
}

std::vector<CUlaunchAttribute> attributes_of(CUgraphNode node) {
  const auto read = [&](int number) -> std::optional<CUlaunchAttribute> {
    const auto id = static_cast<CUlaunchAttributeID>(number);
    CUlaunchAttribute attribute{};
    attribute.id = id;
    if (driver().cuGraphKernelNodeGetAttribute(node, id, &attribute.value) != CUDA_SUCCESS) return std::nullopt;
    return attribute;
  };
  const auto updatable = read(CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE);
  if (updatable && updatable->value.deviceUpdatableKernelNode.deviceUpdatable != 0) throw unknown_content();

  // A node has a value for every attribute. One that was never set begins with zero, or for the carveout with -1.
  std::vector<CUlaunchAttribute> attributes;
  for (const int id : kReplayedAttributes) {
    const std::optional<CUlaunchAttribute> attribute = read(id);
    if (!attribute) continue;
    const bool is_policy = id == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW;
    if (is_policy ? attribute->value.accessPolicyWindow.num_bytes > 0 : attribute->value.cooperative > 0)
      attributes.push_back(*attribute);
  }
  return attributes;
}

class GraphReader {
 public:
  GraphReader(Program& program, CUcontext context) : program_(program), context_(context) {}

  GraphRegistry::Graph read(CUgraph graph) {
    try {
      add_nodes(graph, nullptr);
    } catch (const Error&) {
      graph_.content_unknown = true;
    }
    return std::move(graph_);
  }

 private:
  void add_nodes(CUgraph graph, CUgraphNode outermost) {
    for (CUgraphNode handle : in_dependency_order(graph)) {
      std::uint64_t id = 0;
      cupti().cuptiGetGraphNodeId(handle, &id);
      try {
        add_node({handle, outermost != nullptr ? outermost : handle, static_cast<std::uint32_t>(id)});
      } catch (const Error&) {
        graph_.content_unknown = true;  // Read on, since later nodes may allocate.
      }
    }
  }

  void add_node(GraphRegistry::Node node) {
    CUgraphNodeType type{};
    check(driver().cuGraphNodeGetType(node.handle, &type), kReading);
    const auto parameters = [&]<class Params>(CUresult (*get)(CUgraphNode, Params*)) {
      Params params{};
      check(get(node.handle, &params), kReading);
      return params;
    };
    switch (type) {
      case CU_GRAPH_NODE_TYPE_KERNEL:
        node.work = read_kernel_node(program_, context_, parameters(driver().cuGraphKernelNodeGetParams),
                                     attributes_of(node.handle));
        std::get<KernelWork>(*node.work).captured_at = program_.graphs.site_of(node.handle);
        break;
      case CU_GRAPH_NODE_TYPE_MEMCPY:
        node.work = read_copy(program_.process.memory, parameters(driver().cuGraphMemcpyNodeGetParams));
        break;
      case CU_GRAPH_NODE_TYPE_MEMSET:
        node.work = read_fill_node(parameters(driver().cuGraphMemsetNodeGetParams));
        break;
      case CU_GRAPH_NODE_TYPE_GRAPH:
        add_nodes(parameters(driver().cuGraphChildGraphNodeGetGraph), node.outermost);
        return;
      case CU_GRAPH_NODE_TYPE_HOST:
        node.runs_host_code = true;
        break;
      case CU_GRAPH_NODE_TYPE_EMPTY:
      case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
      case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return;
      case CU_GRAPH_NODE_TYPE_MEM_ALLOC: {
        // It comes and goes with the graph's launches, so it is never ours to restore.
        const auto params = parameters(driver().cuGraphMemAllocNodeGetParams);
        program_.add_memory({{params.dptr, params.bytesize}, MemoryKind::kShared});
        graph_.allocated_bytes += params.bytesize;
        [[fallthrough]];
      }
      case CU_GRAPH_NODE_TYPE_MEM_FREE:
        graph_.hazard = hazard_of("allocates or frees memory");
        return;
      case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        graph_.has_conditional_nodes = true;
        throw unknown_content();
      default:
        throw unknown_content();
    }
    graph_.nodes.push_back(std::move(node));
  }

  Program& program_;
  CUcontext context_;
  GraphRegistry::Graph graph_;
};

}  // namespace

KernelWork read_kernel_node(Program& program, CUcontext context, const CUDA_KERNEL_NODE_PARAMS& params,
                            std::span<const CUlaunchAttribute> attributes) {
  if (params.func == nullptr && params.ctx != nullptr && params.ctx != context) throw Error("a graph spans contexts");
  return read_launch(program.functions, program.device_of(context),
                     {params.func != nullptr ? to_handle(params.func) : to_handle(params.kern),
                      {params.gridDimX, params.gridDimY, params.gridDimZ},
                      {params.blockDimX, params.blockDimY, params.blockDimZ},
                      params.sharedMemBytes,
                      params.kernelParams,
                      params.extra,
                      attributes});
}

FillWork read_fill_node(const CUDA_MEMSET_NODE_PARAMS& params) {
  return {params.dst, params.pitch, params.width, params.height, params.value, params.elementSize};
}

void GraphRegistry::captured(CUgraphNode node, CallSiteId site) {
  // No call says when a node is destroyed, and a graph is instantiated soon after its capture.
  constexpr std::size_t kMostKept = 500'000;
  if (sites_.size() >= kMostKept) sites_.clear();
  sites_[node] = site;
}

CallSiteId GraphRegistry::site_of(CUgraphNode node) const {
  const auto found = sites_.find(node);
  return found != sites_.end() ? found->second : 0;
}

void GraphRegistry::instantiated(Program& program, CUcontext context, CUgraphExec executable, CUgraph graph) {
  graphs_[executable] = GraphReader(program, context).read(graph);
}

void GraphRegistry::updated(Program& program, CUcontext context, CUgraphExec executable, CUgraph graph,
                            CUgraphNode child) {
  if (!graphs_.contains(executable)) return;  // It was built before the collector came.
  Graph& copy = graphs_.at(executable);
  Graph fresh = GraphReader(program, context).read(graph);
  std::vector<Node*> replaced;
  for (Node& node : copy.nodes) {
    if (child == nullptr || node.outermost == child) replaced.push_back(&node);
  }
  copy.content_unknown = copy.content_unknown || fresh.content_unknown || replaced.size() != fresh.nodes.size();
  for (std::size_t index = 0; index < replaced.size() && !copy.content_unknown; ++index) {
    replaced[index]->work = std::move(fresh.nodes[index].work);
  }
}

void GraphRegistry::edit(CUgraphExec executable, CUgraphNode node, const std::function<void(Node&)>& change) {
  if (!graphs_.contains(executable)) return;
  Graph& copy = graphs_.at(executable);
  const auto found = std::ranges::find(copy.nodes, node, &Node::handle);
  try {
    if (found == copy.nodes.end()) throw unknown_content();
    change(*found);
  } catch (const Error&) {
    copy.content_unknown = true;
  }
}

std::uint64_t GraphRegistry::bytes_allocated_by(CUgraphExec executable) const {
  const auto found = graphs_.find(executable);
  return found != graphs_.end() ? found->second.allocated_bytes : 0;
}

void GraphRegistry::describe(CUgraphExec executable, Submission& into) const {
  into.site.origin = Origin::kGraph;
  into.allocated_bytes = bytes_allocated_by(executable);
  const auto found = graphs_.find(executable);
  if (found == graphs_.end() || found->second.content_unknown) {
    into.rows_from_trace = true;
    if (found == graphs_.end()) into.unseen_graph = to_handle(executable);
    into.hides_kernels = found != graphs_.end() && found->second.has_conditional_nodes;
    into.hazard = because(ReasonCode::kOpaqueGraph);
    return;
  }
  into.hazard = found->second.hazard;
  // An upload's source is saved before the graph starts, so nothing in the graph may write host memory before it.
  bool host_memory_written = false;
  for (const Node& node : found->second.nodes) {
    if (!node.enabled) continue;
    const auto* copy = node.work ? std::get_if<CopyWork>(&*node.work) : nullptr;
    if (copy != nullptr && copy->from.on_host && !copy->to.on_host && host_memory_written) {
      into.hazard = hazard_of("uploads after a download or a host function");
    }
    host_memory_written = host_memory_written || node.runs_host_code || (copy != nullptr && copy->to.on_host);
    into.runs_host_code = into.runs_host_code || node.runs_host_code;
    if (node.work) into.operations.push_back({*node.work, node.number});
  }
}

}  // namespace warpscope::nvidia
