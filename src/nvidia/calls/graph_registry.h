#pragma once

#include <functional>
#include <unordered_map>

#include "engine/core/submission.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

struct Program;

// An instantiated graph cannot be read, so each is copied when it is made, and the copy follows its updates.
// Needs the gate's lock.
class GraphRegistry {
 public:
  struct Node {
    CUgraphNode handle = nullptr;
    CUgraphNode outermost = nullptr;  // The node of the top graph that it is, or lies in.
    std::uint32_t number = 0;         // As the trace gives it.
    std::optional<Work> work;
    bool runs_host_code = false;
    bool enabled = true;
  };
  struct Graph {
    std::vector<Node> nodes;  // In an order that respects every dependency.
    Reason hazard;
    bool content_unknown = false;
    bool has_conditional_nodes = false;
    std::uint64_t allocated_bytes = 0;
  };

  void captured(CUgraphNode node, CallSiteId site);
  // 0 for a node that was not captured.
  [[nodiscard]] CallSiteId site_of(CUgraphNode node) const;

  void instantiated(Program& program, CUcontext context, CUgraphExec executable, CUgraph graph);
  // The executable now has the parameters of another graph of the same shape: all of it, or one child graph node.
  void updated(Program& program, CUcontext context, CUgraphExec executable, CUgraph graph, CUgraphNode child = nullptr);
  // `change` may throw Error, and then the content of the graph counts as unknown.
  void edit(CUgraphExec executable, CUgraphNode node, const std::function<void(Node&)>& change);
  void destroyed(CUgraphExec executable) { graphs_.erase(executable); }

  [[nodiscard]] std::uint64_t bytes_allocated_by(CUgraphExec executable) const;
  void describe(CUgraphExec executable, Submission& into) const;

 private:
  std::map<CUgraphExec, Graph> graphs_;
  std::unordered_map<CUgraphNode, CallSiteId> sites_;
};

// The work of a kernel node, with its launch attributes.
KernelWork read_kernel_node(Program& program, CUcontext context, const CUDA_KERNEL_NODE_PARAMS& params,
                            std::span<const CUlaunchAttribute> attributes);
FillWork read_fill_node(const CUDA_MEMSET_NODE_PARAMS& params);

}  // namespace warpscope::nvidia
